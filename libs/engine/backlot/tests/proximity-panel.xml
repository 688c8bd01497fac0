<show rate="10">
  <agent name="Guest"/>
  <agent name="Vase" group="Cases">
    <var name="location" value="3000 0 0"/>
    <var name="title" value="Red vase"/>
    <var name="fact" value="It held oil."/>
  </agent>
  <agent name="Coin" like="Vase">
    <var name="location" value="4000 0 0"/>
    <var name="title" value="Coin"/>
  </agent>
  <agent name="Labels">
    <var name="isDay" value="true"/>
    <use part="proximity-panel" visitor="Guest" exhibits="Cases" enabled="isDay" sound="ping.wav"/>
  </agent>
</show>

<show rate="20">
  <agent name="Pike"><var name="location" value="0 50000 0"/></agent>
  <agent name="Sprat" count="40">
    <use part="flock" group="Sprat" low="-3000 0 -3000" high="3000 2000 3000" avoid="[Pike]"/>
  </agent>
  <agent name="Sheep" count="5">
    <var name="pace" value="300"/>
    <use part="flock" group="Sheep" low="10000 0 0" high="20000 0 10000" speed="pace"/>
    <function name="flockUrge">return %normalize(%vec(18000, 0, 8000) - location);</function>
  </agent>
</show>

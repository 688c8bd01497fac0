<show rate="20">
  <agent name="Ada"><var name="location" value="3000 1700 0"/></agent>
  <agent name="Bo">
    <var name="location" value="0 0 -2000"/>
    <action signal="GO_HOME"><syscommand>destroy Bo</syscommand></action>
  </agent>
  <agent name="Dog">
    <!-- The part has a local of this name too, which must not hide it. -->
    <var name="gap" value="1000"/>
    <var name="master" value="Ada"/>
    <use part="follow" target="{@master}" speed="gap" distance="500" range="8000" level="y"/>
  </agent>
</show>

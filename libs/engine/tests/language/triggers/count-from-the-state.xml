<show rate="1">
  <agent name="A">
    <state name="red">
      <trigger time="3"><become state="green"/></trigger>
      <trigger time="2" repeat="y"><syscommand>log red</syscommand></trigger>
    </state>
    <state name="green">
      <trigger time="0"><syscommand>log green</syscommand></trigger>
      <trigger time="1"><become state="red"/></trigger>
    </state>
  </agent>
</show>
<!-- run ticks=12 -->
<!-- expect
2 A log red
4 A log green
8 A log red
10 A log green
-->

<show rate="1">
  <agent name="A">
    <var name="speed" value="0"/>
    <trigger time="10 / speed"><syscommand>log fired</syscommand></trigger>
    <trigger time="2"><result>speed = 2</result></trigger>
  </agent>
</show>
<!-- expect
0 A error «10 / speed»: division by zero
5 A log fired
-->

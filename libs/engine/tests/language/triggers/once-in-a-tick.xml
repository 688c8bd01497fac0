<show rate="10">
  <agent name="A">
    <trigger time="0.03" repeat="y"><syscommand>log fast</syscommand></trigger>
    <trigger time="0" repeat="y"><syscommand>log zero</syscommand></trigger>
  </agent>
</show>
<!-- run ticks=3 -->
<!-- expect
0 A log zero
1 A log fast
1 A log zero
2 A log fast
2 A log zero
-->

<show rate="10">
  <agent name="A"><trigger time="0.25" repeat="y"><syscommand>log beat</syscommand></trigger></agent>
</show>
<!-- run ticks=16 -->
<!-- expect
3 A log beat
5 A log beat
8 A log beat
10 A log beat
13 A log beat
15 A log beat
-->

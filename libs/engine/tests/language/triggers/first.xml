<!-- first is the time of the first period alone, and counts again when its state is entered again. -->
<show rate="10">
  <agent name="A" count="2">
    <trigger time="0.5" repeat="y" first="INDEX / 10"><asl>%log('beat');</asl></trigger>
  </agent>
  <agent name="B">
    <trigger time="0.6"><become state="off"/></trigger>
    <state name="on">
      <trigger time="0.4" repeat="y" first="0"><asl>%log('on');</asl></trigger>
    </state>
    <state name="off"><enter><become state="on"/></enter></state>
  </agent>
</show>
<!-- run ticks=13 -->
<!-- expect
0 B log on
1 A1 log beat
2 A2 log beat
4 B log on
6 A1 log beat
7 A2 log beat
8 B log on
11 A1 log beat
12 A2 log beat
12 B log on
-->

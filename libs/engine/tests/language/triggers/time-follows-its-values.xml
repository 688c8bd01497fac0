<!-- When the period shrinks to 3 in tick 10, those due at 3, 6 and 9 fire as one. -->
<show rate="1">
  <agent name="Own">
    <var name="period" value="100"/>
    <trigger time="period" repeat="y"><syscommand>log beat</syscommand></trigger>
    <trigger time="9"><result>period = 3</result></trigger>
    <trigger time="13"><asl>period = 5;</asl></trigger>
  </agent>
  <agent name="Other">
    <trigger time="Own.period"><syscommand>log once</syscommand></trigger>
  </agent>
  <agent name="Set">
    <var name="when" value="soon"/>
    <trigger time="when eq 'now' ? 0 : 99"><syscommand>log now</syscommand></trigger>
  </agent>
</show>
<!-- run ticks=20 -->
<!-- input
{"tick":4,"to":"Set","set":{"when":"now"}}
-->
<!-- expect
4 Set log now
10 Own log beat
10 Other log once
12 Own log beat
17 Own log beat
-->

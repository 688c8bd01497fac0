<!-- Of the commands and requests with one key, only the last is heard of; and none after a cancel. -->
<agent name="A" count="2">
  <action signal="START">
    <audcommand done="FIRST" key="voice">one</audcommand>
    <audcommand done="SECOND" key="voice">two</audcommand>
    <request service="oracle" reply="FIRST" key="question"/>
    <cancel key="question"/>
    <asl>if (INDEX eq 2) %cancel('voice');</asl>
  </action>
  <action signal="FIRST"><asl>%log('first');</asl></action>
  <action signal="SECOND"><asl>%log('second');</asl></action>
</agent>
<!-- expect
0 A1 aud one
0 A1 aud two
0 A2 aud one
0 A2 aud two
1 A1 log second
-->

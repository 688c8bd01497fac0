<!-- A text that is worked out has no references left to keep whole, so all of it is split. -->
<agent name="A">
  <var name="cue" value='play  "big wave"'/>
  <init><asl>%audcommand(cue + ' loud'); %audcommand(cue + '"');</asl></init>
</agent>
<!-- expect
{"tick":0,"agent":"A","kind":"aud","to":"*","hold":true,"text":"play \"big wave\" loud","words":["play","big wave","loud"]}
0 A error «%audcommand(cue + '"')»: a double quote in this command is never closed
-->

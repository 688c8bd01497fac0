<agent name="A">
  <reflex>
    <!-- error «</gaurd>»: expected </guard>, found </gaurd> -->
    <guard>true</gaurd>
    <!-- error «</audcommand>»: expected </gfxcommand>, found </audcommand> -->
    <gfxcommand>go</audcommand>
    <!-- error «</result>»: expected </asl>, found </result> -->
    <asl>%log(1);</result>
    <!-- error «</wait>»: expected </reflex>, found </wait> -->
    <wait time="1"/></wait>
  </reflex>
  <!-- error «</action>»: expected </trigger>, found </action> -->
  <trigger time="1"></action>
  <reflex/>
</agent>
<!-- error «</show>»: </show> closes nothing -->
</show>

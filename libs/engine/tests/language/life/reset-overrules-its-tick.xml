<agent name="A">
  <var name="n" value="0"/>
  <var name="kept" value="0" persist="y"/>
  <action signal="START"><syscommand>log {@n} {@kept} {@STATE} {@TICK}</syscommand></action>
  <action signal="GO">
    <syscommand>reset *</syscommand>
    <syscommand>reset A</syscommand>
    <result>n = 1; kept = 1</result>
    <become state="second"/>
    <gfxcommand done="DONE">play</gfxcommand>
    <wait time="0"/>
    <syscommand>log never</syscommand>
  </action>
  <action signal="DONE"><syscommand>log never</syscommand></action>
  <state name="first"/>
  <state name="second"><enter><syscommand>log never</syscommand></enter></state>
</agent>
<!-- input
{"tick":2,"to":"A","signal":"GO"}
-->
<!-- expect
0 A log 0 0 first 0
2 A gfx play
3 A log 0 1 first 3
-->

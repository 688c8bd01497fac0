<agent name="A">
  <action signal="START">
    <gfxcommand keep="hud">hud on</gfxcommand>
    <gfxcommand keep="hud"/>
    <audcommand done="TOLD">narrate</audcommand>
  </action>
  <action signal="TOLD" params="how"><syscommand>log {@how} {@SENDER}</syscommand></action>
</agent>
<!-- expect
0 A gfx hud on
0 A aud narrate
1 A log ok SYSTEM
-->

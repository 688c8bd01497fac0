<agent name="A">
  <action signal="START">
    <!-- warning «IDLE»: no action of SYSTEM takes the signal IDLE -->
    <communique signal="IDLE" after="1"/>
    <!-- warning «hud»: a key does nothing without done="…" -->
    <gfxcommand key="hud">hud text hello</gfxcommand>
  </action>
  <action signal="IDLE"/>
  <!-- error «2»: first goes only with repeat="y" -->
  <trigger time="1" first="2"/>
</agent>

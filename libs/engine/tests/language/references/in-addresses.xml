<client name="wall2" kind="gfx"/>
<agent name="Fish" count="2">
  <action signal="FEED2"><syscommand>log fed</syscommand></action>
</agent>
<agent name="A">
  <var name="i" value="2"/>
  <init>
    <communique to="Fish{@i}" signal="FEED{@i}"/>
    <gfxcommand to="wall{@i}">glow</gfxcommand>
    <communique to="Fich{@i}" signal="FEED2"/>
  </init>
</agent>
<!-- expect
{"tick":0,"agent":"A","kind":"gfx","to":"wall2","hold":true,"text":"glow","words":["glow"]}
0 A error «communique to="Fich»: no agent or group named Fich2
1 Fish2 log fed
-->

<!-- A no-break space parts words as any other does, unless it is in quotes. -->
<agent name="A">
  <action signal="START"><gfxcommand>hud&#xA0;text&#x3000;"3&#xA0;m"</gfxcommand></action>
</agent>
<!-- expect
{"tick":0,"agent":"A","kind":"gfx","to":"*","hold":true,"text":"hud text \"3 m\"","words":["hud","text","3 m"]}
-->

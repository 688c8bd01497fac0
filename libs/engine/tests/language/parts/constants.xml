<!-- run ticks=12 -->
<show rate="{@RATE}">
  <agent name="Lamp" count="{@LAMPS}">
    <var name="location" value="0 {@HIGH} 0"/>
    <var name="code" value="{@CODE}"/>
    <trigger time="PAUSE * INDEX">
      <gfxcommand>say {@TITLE} {= code + CODE} {@COLOURS[1]} {= HOME.y + location.y} {{@TITLE}</gfxcommand>
      <communique to="{@BOSS}" signal="{@CUE}" args="TITLE"/>
    </trigger>
  </agent>
  <agent name="Game">
    <action signal="{@CUE}" params="what"><sfxcommand hold="{@SURE}">{@ORDER}</sfxcommand></action>
  </agent>
  <include file="values.xml"/>
</show>
<!-- expect
{"tick":5,"agent":"Lamp1","kind":"gfx","to":"*","hold":true,"text":"say It's late 04510451 blue 5600 {@TITLE}","words":["say","It's late","04510451","blue","5600","{@TITLE}"]}
{"tick":6,"agent":"Game","kind":"sfx","to":"*","hold":true,"text":"fog on","words":["fog","on"]}
10 Lamp2 gfx say It's late 04510451 blue 5600 {@TITLE}
11 Game sfx fog on
-->
==> values.xml
<const name="RATE" value="10"/>
<const name="LAMPS" value="2"/>
<const name="HIGH" value="2800"/>
<const name="HOME" value="0 {@HIGH} 0"/>
<const name="PAUSE" value="0.5"/>
<const name="CODE" value="0451"/>
<const name="TITLE" value="It's late"/>
<const name="COLOURS" value="['red', 'blue']"/>
<const name="BOSS" value="Game"/>
<const name="CUE" value="GO"/>
<const name="ORDER" value="fog on"/>
<const name="SURE" value="y" type="bool"/>

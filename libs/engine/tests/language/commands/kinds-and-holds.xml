<client name="dome" kind="gfx" group="screens"/>
<agent name="A">
  <init>
    <gfxcommand to="screens">a</gfxcommand>
    <audcommand to="*">b</audcommand>
    <sfxcommand>c</sfxcommand>
    <sfxcommand hold="y" expires="5" timeout="1">d</sfxcommand>
    <command kind="smell">e</command>
    <command kind="sfx">f</command>
  </init>
</agent>
<!-- expect
{"tick":0,"agent":"A","kind":"gfx","to":"screens","hold":true,"text":"a","words":["a"]}
{"tick":0,"agent":"A","kind":"aud","to":"*","hold":true,"text":"b","words":["b"]}
{"tick":0,"agent":"A","kind":"sfx","to":"*","hold":false,"text":"c","words":["c"]}
{"tick":0,"agent":"A","kind":"sfx","to":"*","hold":true,"text":"d","words":["d"]}
{"tick":0,"agent":"A","kind":"smell","to":"*","hold":true,"text":"e","words":["e"]}
{"tick":0,"agent":"A","kind":"sfx","to":"*","hold":false,"text":"f","words":["f"]}
-->

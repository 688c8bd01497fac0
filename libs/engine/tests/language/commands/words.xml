<agent name="A">
  <var name="none" value=""/>
  <action signal="NAME" params="name">
    <gfxcommand>
      greet	{@name}   x{@name}
    </gfxcommand>
    <gfxcommand>say "two   words" "" "a ""b""" it's "at {@location}"</gfxcommand>
    <gfxcommand>move {@location} {@none} 10 m</gfxcommand>
    <asl>%gfxcommand('call {@name}');</asl>
  </action>
</agent>
<!-- input
{"tick":0,"to":"A","signal":"NAME","args":["Jo \"B\nC"]}
-->
<!-- expect
{"tick":0,"agent":"A","kind":"gfx","to":"*","hold":true,"text":"greet Jo \"B\nC xJo \"B\nC","words":["greet","Jo \"B\nC","xJo \"B\nC"]}
{"tick":0,"agent":"A","kind":"gfx","to":"*","hold":true,"text":"say \"two words\" \"\" \"a \"\"b\"\"\" it's \"at 0 0 0\"","words":["say","two words","","a \"b\"","it's","at 0 0 0"]}
{"tick":0,"agent":"A","kind":"gfx","to":"*","hold":true,"text":"move 0 0 0  10 m","words":["move","0 0 0","","10","m"]}
{"tick":0,"agent":"A","kind":"gfx","to":"*","hold":true,"text":"call Jo \"B\nC","words":["call","Jo \"B\nC"]}
-->

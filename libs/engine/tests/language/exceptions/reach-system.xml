<show budget="1000">
  <agent name="A">
    <var name="t" value="x"/>
    <action signal="START">
      <case><asl>%log({@{@t}});</asl></case>
      <case><asl>%log(t * 2);</asl></case>
      <case><asl>%log(%format('%d'));</asl></case>
      <case><asl>%log(1 / 0);</asl></case>
      <case><asl>%log(t[1]);</asl></case>
      <case><asl>var l = []; for (var i = 0; i lt 40; i++) l = [l];</asl></case>
      <case><asl>while (true) {}</asl></case>
    </action>
  </agent>
  <agent name="SYSTEM">
    <action signal="ERROR" params="code, agent, message">
      <syscommand>log {@code} {@agent} {= code eq 'arithmetic' ? message : ''}</syscommand>
    </action>
  </agent>
</show>
<!-- expect
0 A error «{@t}»: no variable named x
0 A error «t * 2»: expected a number, found the text 'x'
0 A error «%format»: %format has more fields than values
0 A error «1 / 0»: division by zero
0 A error «t[1]»: index 1 is out of range: the items are 0 to 0
0 A error «[l]»: this list would be over the limit of 1000000 items, or of 32 deep
0 A error «true)»: this case has used up its budget of 1000 steps; is there an endless loop?
1 SYSTEM log reference A
1 SYSTEM log type A
1 SYSTEM log arguments A
1 SYSTEM log arithmetic A «1 / 0»: division by zero
1 SYSTEM log index A
1 SYSTEM log limit A
1 SYSTEM log budget A
-->

<agent name="鮫">
  <var name="глубина" value="3"/>
  <var name="गहराई" value="4"/>
  <function name="διπλό" params="ν">return 2 * ν;</function>
  <action signal="起きろ" params="عدد">
    <syscommand>log {@SELF} {= διπλό(глубина) + गहराई + عدد} 🦈</syscommand>
  </action>
</agent>
<agent name="Ω" count="1">
  <init><communique to="鮫" signal="起きろ" args="鮫.глубина"/></init>
</agent>
<!-- expect
1 鮫 log 鮫 13 🦈
-->

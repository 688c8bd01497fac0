<agent name="A">
  <var name="n" value="0"/>
  <var name="m" value="0"/>
  <function name="fail">n++; return 1 / 0;</function>
  <action signal="START">
    <case>
      <result>m = 1</result>
      <gfxcommand>stands</gfxcommand>
      <asl>n = 100 + fail();</asl>
      <gfxcommand>never</gfxcommand>
    </case>
    <case><syscommand>log {@n}</syscommand><wait time="0"/><syscommand>log {@m}</syscommand></case>
  </action>
</agent>
<!-- expect
0 A gfx stands
0 A error «1 / 0»: division by zero
0 A log 1
1 A log 1
-->

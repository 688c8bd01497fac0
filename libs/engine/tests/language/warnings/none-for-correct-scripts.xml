<client name="any"/>
<function name="tire">%become('resting');</function>
<agent name="Part" template="y">
  <var name="n" value="0"/>
  <var name="slots" value="[0, 0]"/>
  <action signal="START">
    <communique to="{@SELF}" signal="HOOK"/>
    <result>location.x = 1</result>
    <result>location.y = location.z</result>
    <result>n += 1</result>
    <result>n += 1</result>
    <wait time="0" key="w{@INDEX}"/>
    <cancel key="w0"/>
    <audcommand to="any">{@n}</audcommand>
    <result>n = 5</result>
    <asl>n = 6; %log(n); tire();</asl>
  </action>
  <reflex><guard>n gt 100</guard><result>n = 0</result></reflex>
  <state name="working"/>
  <state name="resting"/>
  <state name="extra"/>
</agent>
<agent name="Whole" like="Part">
  <action signal="HOOK"><become state="extra"/></action>
</agent>
<!-- expect
1 Whole aud 2
1 Whole log 6
-->

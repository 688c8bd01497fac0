<!-- Each agent reads another by number, and a different one in every tick. references.lua is its twin. -->
<agent name="Dot" count="10000">
  <var name="sum" value="0"/>
  <var name="height" value="0"/>
  <var name="target" value="1"/>
  <init><asl>height = INDEX mod 89; target = INDEX;</asl></init>
  <reflex>
    <guard>TICK gt 0</guard>
    <result>sum += {@Dot{@target}.height}</result>
    <result>target = (target + INDEX) mod 10000 + 1</result>
  </reflex>
</agent>

<!-- Each agent passes a communique on in every tick. storm.lua is its twin. -->
<agent name="Node" count="10000">
  <var name="sum" value="0"/>
  <var name="next" type="text"/>
  <action signal="START">
    <asl>var n = INDEX * 7 mod 10000 + 1; next = {@Node{@n}};</asl>
    <communique to="{@next}" signal="PASS" args="INDEX"/>
  </action>
  <action signal="PASS" params="n">
    <asl>sum += n;</asl>
    <communique to="{@next}" signal="PASS" args="n + 1"/>
  </action>
</agent>

<show rate="1">
  <agent name="Guest" template="y">
    <var name="visits" value="0" persist="y"/>
    <var name="steps" value="0"/>
    <action signal="START">
      <asl>visits++; steps++; %log([visits, steps]);</asl>
      <syscommand>destroy SELF</syscommand>
    </action>
  </agent>
  <agent name="Door">
    <action signal="IN" params="name"><syscommand>spawn Guest as {@name}</syscommand></action>
  </agent>
</show>
<!-- input
{"tick":0,"to":"Door","signal":"IN","args":["Ann"]}
{"tick":1,"to":"Door","signal":"IN","args":["Ann"]}
{"tick":4,"to":"Door","signal":"IN","args":["Bo"]}
-->
<!-- expect
1 Ann log [1, 1]
2 Ann log [2, 1]
5 Bo log [1, 1]
-->

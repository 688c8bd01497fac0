<show rate="1">
  <agent name="Room" count="2">
    <var name="score" value="0"/>
    <var name="groups" value="0" persist="y"/>
    <init><gfxcommand>make</gfxcommand></init>
    <action signal="START"><asl>%log('start {@INDEX} {@score} {@groups} {@location.x}');</asl></action>
    <trigger time="3"><syscommand>log hint</syscommand></trigger>
    <action signal="PLAY">
      <result>score = 5; groups += 1; linearVelocity.x = 1</result>
      <become state="playing"/>
      <communique to="SELF" signal="LATE" after="3"/>
      <wait time="3"/>
      <syscommand>log waited</syscommand>
    </action>
    <action signal="LATE"><syscommand>log late</syscommand></action>
    <state name="ready"><enter><syscommand>log ready</syscommand></enter></state>
    <state name="playing"><exit><syscommand>log exit {@STATE} {@score}</syscommand></exit></state>
  </agent>
  <agent name="Master"><trigger time="3"><syscommand>reset Room1</syscommand></trigger></agent>
</show>
<!-- input
{"tick":1,"to":"Room","signal":"PLAY"}
-->
<!-- expect
0 Room1 gfx make
0 Room2 gfx make
0 Room1 log ready
0 Room1 log start 1 0 0 0
0 Room2 log ready
0 Room2 log start 2 0 0 0
3 Room1 log hint
3 Room2 log hint
4 Room1 log exit playing 0
4 Room1 log ready
4 Room1 log start 1 0 1 0
4 Room2 log late
4 Room2 log waited
7 Room1 log hint
-->

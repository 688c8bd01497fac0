<show rate="10">
  <agent name="A">
    <var name="fired" value="0"/>
    <trigger time="0.1" repeat="y">
      <asl>fired++; if (fired ne TICK or TICK lt 4 or TICK eq 2999) %log(fired);</asl>
    </trigger>
    <trigger time="0.4">
      <communique to="A" signal="LATER" after="0.3"/>
      <wait time="0.1 + 0.2"/>
      <syscommand>log waited</syscommand>
    </trigger>
    <action signal="LATER"><syscommand>log delayed</syscommand></action>
  </agent>
</show>
<!-- run ticks=3000 -->
<!-- expect
1 A log 1
2 A log 2
3 A log 3
7 A log delayed
7 A log waited
2999 A log 2999
-->

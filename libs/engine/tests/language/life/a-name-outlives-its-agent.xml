<!-- A name that was kept must not come to mean whoever takes the dead one's place. -->
<show rate="1">
  <agent name="Fish" template="y"><action signal="HI"><syscommand>log hi</syscommand></action></agent>
  <agent name="A">
    <action signal="START">
      <syscommand>spawn Fish</syscommand>
      <wait time="1"/>
      <asl>var old = %members(Fish)[0];</asl>
      <syscommand>destroy {@old}</syscommand>
      <syscommand>spawn Fish</syscommand>
      <wait time="1"/>
      <communique to="{@old}" signal="HI"/>
      <syscommand>log {@old} {= %exists(old)} {= %members(Fish)}</syscommand>
      <asl>%log(old.location);</asl>
    </action>
  </agent>
</show>
<!-- expect
2 A log Fish1 false ['Fish2']
2 A error «old.location»: no agent named Fish1
-->

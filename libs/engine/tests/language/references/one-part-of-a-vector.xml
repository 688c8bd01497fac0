<!-- However it is named, writing one part leaves the others' pending values alone. -->
<agent name="A">
  <var name="v" value="0 0 0"/>
  <var name="which" value="v"/>
  <action signal="START">
    <result>location.y = 2; v.y = 2</result>
    <asl>location.x = 1; {@{@which}.x} = 1;</asl>
    <wait time="0"/>
    <syscommand>log {@location} / {@v}</syscommand>
  </action>
</agent>
<!-- expect
1 A log 1 2 0 / 1 2 0
-->

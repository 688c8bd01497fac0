<agent name="A">
  <var name="foo" value="bar"/>
  <var name="bar1" value="10"/>
  <var name="bar2" value="text"/>
  <var name="bar3" value="[1, 2]"/>
  <action signal="START">
    <asl>
      {@{@foo}1} += '5'; {@{@foo}2} = 7; {@{@foo}3}[0] = 0; {@bar1}++;
      var axis = 'y';
      {@location.{@axis}} = 4; {@{@SELF}.location.z} = 6; A.location.x = 2;
      %log([bar1, bar2, bar3, location]);
    </asl>
    <result>{@{@foo}1} *= 2</result>
    <syscommand>log {@{@foo}1}</syscommand>
    <wait time="0"/>
    <syscommand>log {@bar1}</syscommand>
  </action>
</agent>
<!-- expect
0 A log [16, '7', [0, 2], 2 4 6]
0 A log 16
1 A log 32
-->

<!-- An agent's own landmark takes the place of its group's, and a script can take a quantity past one. -->
<show rate="1">
  <landmark name="high" of="kites" variable="location.y" at="100" rising="UP" falling="DOWN"/>
  <agent name="Kite" group="kites">
    <var name="linearVelocity" value="0 40 0"/>
    <action signal="UP" params="landmark"><asl>%log('{@landmark} at {@location.y}'); location.y = -1000;</asl></action>
    <action signal="DOWN"><asl>%log('down');</asl></action>
  </agent>
  <agent name="Box" like="Kite">
    <var name="string" value="100"/>
    <landmark name="high" variable="location.y" at="2 * string" rising="UP"/>
  </agent>
</show>
<!-- expect
3 Kite log high at 120
4 Kite log down
5 Box log high at 200
-->

<!-- From 500 mm a ball lands in 0.32 s at 3.1 m/s, bounces, and comes to rest. -->
<agent name="Floor"><var name="location" value="0 -50 0"/><body size="9000 100 9000"/></agent>
<agent name="Ball">
  <var name="location" value="0 550 0"/>
  <body radius="50" mass="1" bounce="0.25"/>
  <action signal="TOUCH" params="other"><syscommand>log touches {@other}</syscommand></action>
  <action signal="UNTOUCH" params="other"><syscommand>log leaves {@other}</syscommand></action>
  <action signal="BUMP" params="other, point, normal, velocity">
    <syscommand>log bumps at {= %round(velocity.y / 1000, 1)} m/s, normal {= %round(normal.y)}</syscommand>
  </action>
  <trigger time="1.5"><syscommand>log at {= %round(location.y)}, going {@linearVelocity}</syscommand></trigger>
</agent>
<!-- run ticks=100 -->
<!-- expect
20 Ball log touches Floor
20 Ball log bumps at 3.1 m/s, normal -1
21 Ball log leaves Floor
29 Ball log touches Floor
29 Ball log bumps at 0.7 m/s, normal -1
90 Ball log at 50, going 0 0 0
-->

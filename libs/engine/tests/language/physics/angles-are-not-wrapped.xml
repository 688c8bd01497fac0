<show rate="1">
  <agent name="Top">
    <var name="orientation" value="350 0 0"/>
    <var name="angularVelocity" value="200 0 -1"/>
    <var name="angularAcceleration" value="0 2 0"/>
    <trigger time="2">
      <syscommand>log {@orientation.yaw} {@orientation.pitch} {@orientation.roll} {@angularVelocity.pitch}</syscommand>
    </trigger>
  </agent>
</show>
<!-- expect
2 Top log 750 4 -2 4
-->

<show rate="2">
  <agent name="Ball">
    <var name="location" value="0 100 0"/>
    <var name="linearVelocity" value="10 0 0"/>
    <var name="linearAcceleration" value="0 -8 0"/>
    <reflex><syscommand>log {@location} / {@linearVelocity}</syscommand></reflex>
  </agent>
</show>
<!-- run ticks=4 -->
<!-- expect
0 Ball log 0 100 0 / 10 0 0
1 Ball log 5 99 0 / 10 -4 0
2 Ball log 10 96 0 / 10 -8 0
3 Ball log 15 91 0 / 10 -12 0
-->

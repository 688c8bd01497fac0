<!-- run ticks=12 -->
<show rate="10">
  <region name="corner" center="200 0 100" radius="10"/>
  <agent name="Cart">
    <var name="orientation" value="360 0 0"/>
    <action signal="START"><follow points="[%vec(200, 0, 0), %vec(200, 0, 100)]" speed="1000" done="THERE"/></action>
    <reflex><guard>TICK ge 1 and TICK le 3</guard>
      <syscommand>log {@location} going {@linearVelocity} facing {@orientation.yaw}</syscommand>
      <result>location.y = 77</result>
    </reflex>
    <action signal="THERE" params="outcome"><syscommand>log {@outcome} at {@location} going {@linearVelocity}</syscommand></action>
    <action signal="ENTER"><syscommand>log in the corner</syscommand></action>
  </agent>
  <agent name="Fish">
    <action signal="START">
      <follow points="[%vec(0, 9000, 0)]" speed="1000" pitch="y" done="THERE"/>
      <wait time="0.5"/>
      <halt/>
      <wait time="0.3"/>
      <syscommand>log {@location} pitch {@orientation.pitch}</syscommand>
      <follow points="[1]" speed="1"/>
    </action>
    <action signal="THERE"><syscommand>log a halt sends nothing</syscommand></action>
  </agent>
</show>
<!-- expect
1 Cart log 0 0 0 going 0 0 0 facing 360
2 Cart log 100 0 0 going 1000 0 0 facing 450
3 Cart log 200 0 0 going 0 0 1000 facing 360
4 Cart log ok at 200 0 100 going 0 0 0
4 Cart log in the corner
8 Fish log 0 500 0 pitch -90
8 Fish error «follow points="[1]"»: expected a list of vectors, found the number 1
-->

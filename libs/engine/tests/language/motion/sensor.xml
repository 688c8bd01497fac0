<!-- A sensor tells of what passes through it, with or without mass, and stops nothing. -->
<agent name="Beam">
  <body size="100 100 100" sensor="y"/>
  <action signal="TOUCH" params="other"><syscommand>log {@other} in</syscommand></action>
  <action signal="UNTOUCH" params="other"><syscommand>log {@other} out</syscommand></action>
</agent>
<agent name="Cart">
  <var name="location" value="-205 0 0"/>
  <var name="linearVelocity" value="1200 0 0"/>
  <body radius="50"/>
</agent>
<agent name="Ball">
  <var name="location" value="0 900 0"/>
  <body radius="50" mass="1"/>
</agent>
<!-- run ticks=35 -->
<!-- expect
6 Beam log Cart in
16 Beam log Cart out
25 Beam log Ball in
28 Beam log Ball out
-->

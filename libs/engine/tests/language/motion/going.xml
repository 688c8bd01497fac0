<!-- A body at rest falls when what bears it goes. With no mass it stays where it is. -->
<agent name="Shelf">
  <var name="there" value="true"/>
  <body size="900 20 900" solid="there"/>
  <trigger time="1"><result>there = false</result></trigger>
  <action signal="UNTOUCH" params="other"><syscommand>log {@other} has left</syscommand></action>
  <action signal="TOUCH" params="other"><syscommand>log bears {@other}</syscommand></action>
</agent>
<agent name="Jar">
  <var name="location" value="0 60 0"/>
  <var name="kg" value="1"/>
  <body size="100 100 100" mass="kg"/>
  <trigger time="0.5"><guard>TICK lt 31</guard><syscommand>reset Jar</syscommand></trigger>
  <trigger time="0.7"><result>kg = 0</result></trigger>
  <trigger time="0.8"><syscommand>log at {= %round(location.y, -1)}, going {@linearVelocity}</syscommand></trigger>
</agent>
<!-- run ticks=85 -->
<!-- expect
1 Shelf log bears Jar
32 Shelf log Jar has left
32 Shelf log bears Jar
61 Shelf log Jar has left
79 Jar log at -210, going 0 0 0
-->

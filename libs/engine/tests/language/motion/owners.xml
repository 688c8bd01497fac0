<!-- A path overrules mass. Something that is led pushes what is free, and wakes it. -->
<agent name="Floor"><var name="location" value="0 -50 0"/><body size="9000 100 9000"/></agent>
<agent name="Broom">
  <var name="location" value="-600 300 0"/>
  <body size="100 500 500" mass="1" bounce="0"/>
  <action signal="START"><follow points="[%vec(300, 300, 0)]" speed="900" turn="n" done="THERE"/></action>
  <action signal="THERE"><syscommand>log at {@location}; the box is beyond: {= Box.location.x gt 440}</syscommand></action>
  <action signal="TOUCH" params="other"><syscommand>log touches {@other}</syscommand></action>
</agent>
<agent name="Box">
  <var name="location" value="0 100 0"/>
  <body size="200 200 200" mass="3" bounce="0"/>
</agent>
<!-- run ticks=75 -->
<!-- expect
31 Broom log touches Box
61 Broom log at 300 300 0; the box is beyond: true
67 Broom log touches Floor
-->

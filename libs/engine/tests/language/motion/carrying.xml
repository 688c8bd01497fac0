<!-- What is carried goes with its carrier, and falls when it is let go or the carrier is gone. -->
<agent name="Floor"><var name="location" value="0 -50 0"/><body size="9000 100 9000"/></agent>
<agent name="Hand">
  <var name="location" value="0 200 0"/>
  <action signal="START"><attach object="Cup"/></action>
  <trigger time="0.1"><result>orientation.yaw = 90</result></trigger>
  <trigger time="0.2"><syscommand>destroy Hand</syscommand></trigger>
</agent>
<agent name="Cup">
  <var name="location" value="0 200 300"/>
  <body radius="50" mass="0.2" bounce="0"/>
  <action signal="ATTACH" params="by">
    <syscommand>log held by {@by}</syscommand>
    <attach object="Hand"/>
  </action>
  <action signal="UNATTACH" params="by">
    <syscommand>log left by {@by} at {= %round(location.x)} {= %round(location.z)}</syscommand>
  </action>
  <action signal="TOUCH" params="other"><syscommand>log on the {@other}</syscommand></action>
</agent>
<!-- run ticks=30 -->
<!-- expect
1 Cup log held by Hand
1 Cup error «attach object="Hand"»: Cup cannot carry Hand, which would then carry itself
14 Cup log left by Hand at 300 0
24 Cup log on the Floor
-->

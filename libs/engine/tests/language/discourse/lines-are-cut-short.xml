<!-- run ticks=40 -->
<show rate="10">
  <agent name="Visitor"><listener speech="off"/></agent>
  <agent name="Ann">
    <action signal="START"><say done="SAID">One.</say><say done="SAID">Two.</say><say>Three.</say></action>
    <action signal="SAID" params="how"><asl>%log(how);</asl></action>
    <trigger time="2"><hush/></trigger>
  </agent>
  <agent name="Bo">
    <trigger time="0.5"><say urgent="y" done="SAID">Fire!</say></trigger>
    <trigger time="1"><syscommand>destroy Bo</syscommand></trigger>
    <action signal="SAID"/>
  </agent>
</show>
<!-- expect
0 Ann gfx hud subtitle One. for 20s
5 Ann gfx hud subtitle off
5 Bo gfx hud subtitle Fire! for 20s
6 Ann log failed
11 SYSTEM gfx hud subtitle off
11 Ann gfx hud subtitle Two. for 20s
20 Ann gfx hud subtitle off
-->

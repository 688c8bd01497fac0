<!-- run ticks=50 -->
<show rate="10">
  <agent name="Ann">
    <action signal="START">
      <say done="SAID">One.</say>
      <say done="SAID" expires="1">Too late.</say>
    </action>
    <action signal="SAID" params="how"><asl>%log('{@how} {= %isSpeaking(Bo)}');</asl></action>
  </agent>
  <agent name="Bo">
    <action signal="START"><say>A line of "fifty-one" characters is up for three s.</say></action>
  </agent>
</show>
<!-- expect
0 Ann gfx hud subtitle One. for 20s
0 Ann aud Ann say One. language en
12 Ann log timeout false
15 Ann gfx hud subtitle off
15 Bo gfx hud subtitle "A line of ""fifty-one"" characters is up for three s." for 24s
15 Bo aud Bo say "A line of ""fifty-one"" characters is up for three s." language en
16 Ann log ok true
45 Bo gfx hud subtitle off
-->

<!-- The pilot's screen: a radar, a panel about what the Rover has found, or an invitation. -->
<agent name="Hud">
  <var name="reach" value="1200"/>         <!-- mm at which a panel opens -->
  <var name="found" value="" type="text"/> <!-- the exhibit on the panel -->
  <var name="shown" value="[]"/>           <!-- the blips on the radar -->
  <var name="seen" value="[]"/>            <!-- the exhibits that this pilot has found -->
  <var name="depth" value="" type="text"/>
  <var name="isAboard" value="false"/>     <!-- the view is the Rover's own, or from behind it -->

  <init>
    <gfxcommand>hud title "Sea Creatures" "85 million years ago"</gfxcommand>
    <gfxcommand>hud help "Arrows: steer" "E / Q: rise, dive" "V: view" "Drag: trackball"</gfxcommand>
    <gfxcommand>hud button Rise UP</gfxcommand>
    <gfxcommand>hud button Dive DOWN</gfxcommand>
    <gfxcommand>hud button View VIEW</gfxcommand>
    <gfxcommand>camera follow Rover offset 0 800 -2200</gfxcommand>
    <gfxcommand>camera look Rover offset 0 400 0</gfxcommand>
  </init>

  <action signal="UP"><communique to="Rover" signal="UP"/></action>
  <action signal="DOWN"><communique to="Rover" signal="DOWN"/></action>
  <action signal="VIEW">
    <case>
      <guard>isAboard</guard>
      <gfxcommand keep="mount">camera follow Rover offset 0 800 -2200</gfxcommand>
      <gfxcommand keep="look">camera look Rover offset 0 400 0</gfxcommand>
    </case>
    <case else="y">
      <gfxcommand keep="mount">camera follow Rover</gfxcommand>
      <gfxcommand keep="look">camera look ahead</gfxcommand>
    </case>
    <case><result>isAboard = not isAboard</result></case>
  </action>

  <action signal="START"><asl>tally();</asl></action>
  <trigger time="0.25" repeat="y">
    <guard>sounding() ne depth</guard>
    <asl>depth = sounding();</asl>
    <gfxcommand hold="n" keep="depth">hud readout Depth {@depth}</gfxcommand>
  </trigger>

  <reflex>
    <guard>Rover.STATE eq 'attract'</guard>
    <become state="inviting"/>
  </reflex>

  <state name="radar">
    <!-- Twice a second, and only if the picture has changed. -->
    <trigger time="0.5" repeat="y">
      <guard>blips() ne shown</guard>
      <asl>shown = blips();</asl>
      <gfxcommand hold="n" keep="radar">hud radar {= %json(shown)} range 7</gfxcommand>
    </trigger>

    <reflex>
      <guard>Rover.STATE eq 'piloted'</guard>
      <asl>
        for (var exhibit in %members(Exhibits)) {
          if (%getDistance(Rover, exhibit) le reach) {
            found = exhibit;
            %become('panel');
          }
        }
      </asl>
    </reflex>

    <exit>
      <asl>shown = [];</asl>
      <gfxcommand keep="radar">hud radar off</gfxcommand>
    </exit>
  </state>

  <state name="panel">
    <enter>
      <gfxcommand keep="panel">hud panel "{= found.title}" "{= found.fact}"</gfxcommand>
      <asl>if (not %contains(seen, found)) { seen = %append(seen, found); tally(); }</asl>
      <audcommand hold="n">Rover play ping</audcommand>
    </enter>

    <!-- It closes further out than it opens, so that it does not flicker at the edge. -->
    <reflex>
      <guard>%getDistance(Rover, found) gt reach + 500</guard>
      <become state="radar"/>
    </reflex>

    <exit><gfxcommand keep="panel">hud panel off</gfxcommand></exit>
  </state>

  <state name="inviting">
    <enter>
      <gfxcommand keep="text">hud text "Take the controls, and dive in"</gfxcommand>
      <asl>seen = []; tally();</asl>
    </enter>
    <reflex>
      <guard>Rover.STATE eq 'piloted'</guard>
      <become state="radar"/>
    </reflex>
    <exit><gfxcommand keep="text">hud text ""</gfxcommand></exit>
  </state>

  <function name="tally">
    %gfxcommand('hud readout Found "{= %length(seen)} of {= %length(%members(Exhibits))}"', keep='found');
  </function>

  <function name="sounding">
    return %format('%.1f m', (Tank.high.y - Rover.location.y) / 1000);
  </function>

  <!-- For each exhibit: its name, and whole metres to the Rover's right and ahead of it. -->
  <function name="blips">
    var ahead = %forward(Rover.orientation);
    var right = %cross(ahead, %vec(0, 1, 0));
    var all = [];
    for (var exhibit in %members(Exhibits)) {
      var offset = (exhibit.location - Rover.location) / 1000;
      all = %append(all, [exhibit, %round(%dot(offset, right)), %round(%dot(offset, ahead))]);
    }
    return all;
  </function>
</agent>

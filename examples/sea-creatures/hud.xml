<!-- The pilot's screen: a radar, a panel about what the Rover has found, or an invitation. -->
<agent name="Hud">
  <var name="reach" value="1200"/>         <!-- mm at which a panel opens -->
  <var name="found" value="" type="text"/> <!-- the exhibit on the panel -->
  <var name="shown" value="[]"/>           <!-- the blips on the radar -->

  <reflex>
    <guard>Rover.STATE eq 'attract'</guard>
    <become state="inviting"/>
  </reflex>

  <state name="radar">
    <!-- Twice a second, and only if the picture has changed. -->
    <trigger time="0.5" repeat="y">
      <guard>blips() ne shown</guard>
      <asl>shown = blips();</asl>
      <gfxcommand hold="n" keep="radar">hud radar {= %json(shown)}</gfxcommand>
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
      <audcommand hold="n">Rover play ping.wav</audcommand>
    </enter>

    <!-- It closes further out than it opens, so that it does not flicker at the edge. -->
    <reflex>
      <guard>%getDistance(Rover, found) gt reach + 500</guard>
      <become state="radar"/>
    </reflex>

    <exit><gfxcommand keep="panel">hud panel off</gfxcommand></exit>
  </state>

  <state name="inviting">
    <enter><gfxcommand keep="text">hud text "Roll the ball to dive in"</gfxcommand></enter>
    <reflex>
      <guard>Rover.STATE eq 'piloted'</guard>
      <become state="radar"/>
    </reflex>
    <exit><gfxcommand keep="text">hud text ""</gfxcommand></exit>
  </state>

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

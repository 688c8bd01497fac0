<part>
  <doc>
    Shows a panel about the exhibit that a visitor is nearest to.

    `found` is the exhibit on the panel, or empty. A panel closes further out than it opens, so it
    does not flicker at the edge. `showPanel()` sends `hud panel`, and `hidePanel()` clears it.
  </doc>
  <example><![CDATA[
    <agent name="Guest"/>
    <agent name="Vase" group="Cases">
      <var name="location" value="3000 0 0"/>
      <var name="title" value="Amphora"/>
      <var name="fact" value="It held oil."/>
    </agent>
    <agent name="Labels">
      <use part="proximity-panel" visitor="Guest" exhibits="Cases" reach="1200"/>
    </agent>
  ]]></example>

  <param name="visitor" type="agent">The one agent that comes near.</param>
  <param name="exhibits" type="agent">A group, or one agent.</param>
  <param name="reach" type="number" default="1000" min="0">The mm at which a panel opens.</param>
  <param name="margin" type="number" default="300" min="0">The mm beyond that at which it closes.</param>
  <param name="title" type="text" default="{@found.title}">The panel's title.</param>
  <param name="text" type="text" default="{@found.fact}">What it says.</param>
  <param name="enabled" type="bool" default="true">No panel shows unless this holds.</param>
  <param name="sound" type="text" default="">A file to play when one opens.</param>
  <param name="screen" type="text" default="*">The clients that show it.</param>
  <param name="tell" type="agent" default="{@SELF}">Who hears of it.</param>
  <param name="opened" type="signal" default="NEAR">Sent when a panel opens, with its exhibit.</param>
  <param name="closed" type="signal" default="FAR">Sent when it closes, with its exhibit.</param>

  <var name="found" value="" type="text"/>

  <function name="showPanel">
    %gfxcommand('hud panel "{@title}" "{@text}"', to=screen, keep='panel');
    if (sound ne '') %audcommand('{@found} play {@sound}', hold=false);
  </function>

  <function name="hidePanel">%gfxcommand('hud panel off', to=screen, keep='panel');</function>

  <!-- The one on the panel counts as a margin nearer than it is. -->
  <function name="nearestExhibit">
    var nearest = '';
    var least = reach;
    if (not enabled or not %exists(visitor)) return nearest;
    for (var exhibit in %members(exhibits)) {
      var far = %getDistance(visitor, exhibit) - (exhibit eq found ? margin : 0);
      if (far le least) {
        nearest = exhibit;
        least = far;
      }
    }
    return nearest;
  </function>

  <reflex id="proximity">
    <asl>
      var nearest = nearestExhibit();
      if (nearest ne found) {
        if (found ne '') %send(tell, closed, found);
        found = nearest;
        if (found eq '') {
          hidePanel();
        } else {
          showPanel();
          %send(tell, opened, found);
        }
      }
    </asl>
  </reflex>

  <!-- START comes after a reset too, and clears what the last visitor left. -->
  <action signal="START"><asl>hidePanel();</asl></action>
</part>

<agent name="Scores">
  <!-- The five fastest, as [seconds, team]. It outlasts resets and restarts. -->
  <var name="best" value="[]" persist="y"/>

  <action signal="START"><asl>display();</asl></action>

  <action signal="ESCAPE" params="team seconds">
    <syscommand>record escapes {@team} {@seconds}</syscommand>
    <asl>
      best = %slice(%sort(%append(best, [seconds, team])), 0, 5);
      display();
    </asl>
  </action>

  <function name="display">
    var rows = [];
    for (var entry in best) rows = %append(rows, [entry[1], mmss(entry[0])]);
    %gfxcommand('hud table {= %json(rows)}', keep='table');
  </function>
</agent>

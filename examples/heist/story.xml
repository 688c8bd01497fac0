<story domain="domain.hddl" problem="problem.hddl">
  <fact predicate="at" variable="room"/>
  <fact predicate="lies" variable="room"/>
  <fact predicate="working" variable="working"/>
  <fact predicate="armed" of="Alarm" variable="on"/>
  <fact predicate="filming" of="Camera" variable="on"/>
  <fact predicate="awake" of="Guard" variable="awake"/>
  <fact predicate="locked" of="Safe" variable="locked"/>
  <fact predicate="dark" of="Lights" variable="out"/>

  <step action="go" by="who" signal="GO" while="barred" timeout="10"/>
  <step action="take" by="who" signal="TAKE" time="1"/>
  <step action="force-door" by="Cy" signal="FORCE" time="1"/>
  <step action="cut-wire" by="Ann" signal="WORK" time="2"/>
  <step action="type-code" by="Ann" signal="WORK" time="1"/>
  <step action="loop-camera" by="Ann" signal="WORK" time="1"/>
  <step action="wipe-tapes" by="Ann" signal="WORK" time="1" while="filming"/>
  <step action="drug-guard" by="Bo" signal="WORK" time="2"/>
  <step action="relieve-guard" by="Bo" signal="WORK" time="1"/>
  <step action="swap" by="Bo" signal="WORK" time="1" while="filming"/>
  <step action="crack-safe" by="Cy" signal="WORK" time="3"/>
  <step action="drill-safe" by="Cy" signal="WORK" time="2"/>
  <step action="lift" by="Cy" signal="WORK" time="1" while="armed awake dark locked"/>
  <step action="leave" by="ride" signal="LEAVE_FROM" time="2" while="working"/>
  <step action="blackout"/>

  <act action="whistle" to="Narrator" signal="WHISTLE" hint="HINT" every="4" fallback="NOBODY_WHISTLED" after="10"/>
  <act action="pocket" to="tool" signal="POCKET">
    <failure action="slip" signal="SLIP"/>
    <failure action="snag" signal="SNAG"/>
  </act>
  <act action="hide" to="tool" signal="HIDE">
    <failure action="slip" signal="SLIP"/>
    <failure action="snag" signal="SNAG"/>
  </act>
  <act action="smash-replica" to="Replica" signal="SMASH">
    <failure action="bounce" signal="BOUNCE"/>
  </act>
  <act action="sabotage" to="ride" signal="SABOTAGE">
    <failure action="dog-barks" signal="BARK"/>
    <failure action="torch-dies" signal="TORCH"/>
  </act>
  <act action="rearm" to="Alarm" signal="SWITCH_ON"><failure action="keypad-hangs" signal="GLITCH"/></act>
  <act action="restore-camera" to="Camera" signal="SWITCH_ON"><failure action="screen-freezes" signal="GLITCH"/></act>
  <act action="wake-guard" to="Guard" signal="SHAKE"><failure action="guard-snores" signal="SNORE"/></act>
  <act action="relock" to="Safe" signal="SPIN"><failure action="dial-jams" signal="JAM"/></act>
  <!-- A real bar and a real fuse box: sensors report these, and nothing can stop them. -->
  <act action="drop-bar" to="Doors" signal="BAR" real="y"/>
  <act action="change-fuse" to="Lights" signal="FUSE" real="y"/>
</story>

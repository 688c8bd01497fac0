<show name="Reactor">
  <region name="lobby" min="0 0 0" max="4000 3000 4000"/>
  <region name="control" min="4001 0 0" max="8000 3000 4000"/>

  <story domain="domain.hddl" problem="problem.hddl">
    <fact predicate="at" is="%inRegion(who, room)"/>
    <fact predicate="open" variable="open"/>
    <fact predicate="overloaded" of="Reactor" variable="overloaded"/>

    <step action="walk-through" by="who" signal="WALK" while="open" timeout="20"/>
    <step action="open-door" by="who" signal="OPEN" time="1"/>
    <step action="shut-down" by="who" signal="SHUT_DOWN" time="2" while="overloaded"/>

    <act action="turn-dial" to="Reactor" signal="TURN">
      <failure action="dial-jams" signal="JAM"/>
    </act>
  </story>

  <agent name="Engineer">
    <var name="location" value="1000 0 2000"/>
    <action signal="WALK">
      <follow points="[%vec(6000, 0, 2000)]" speed="1400" done="ARRIVED"/>
    </action>
    <action signal="ARRIVED"><finish/></action>
    <action signal="INTERRUPTED"><halt/></action>
    <action signal="OPEN" params="door"><gfxcommand>hud text "The engineer opens {@door}."</gfxcommand></action>
    <action signal="SHUT_DOWN"><gfxcommand>hud text "The engineer pulls the lever."</gfxcommand></action>
    <action signal="STRANDED"><gfxcommand>hud text "Evacuate."</gfxcommand></action>
    <action signal="ENDED"><gfxcommand>hud text "The reactor is safe."</gfxcommand></action>
  </agent>

  <!-- A real door, whose switch only says what has become of it. -->
  <agent name="Hatch">
    <var name="open" value="true"/>
    <action signal="SHUT"><result>open = false</result></action>
  </agent>

  <agent name="Reactor">
    <var name="overloaded" value="false"/>
    <action signal="TURN"><audcommand>Reactor play siren.wav</audcommand></action>
    <action signal="JAM"><audcommand>Reactor play grind.wav</audcommand></action>
  </agent>
</show>

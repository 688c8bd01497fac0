<tests>
  <test name="GO fires the next cue, which the one after can follow">
    <send to="Cues" signal="GO"/>
    <expect command="house fade 0% 3s" kind="sfx" within="0"/>
    <expect command='hud text "Hush now"' kind="gfx" within="0"/>
    <expect command="spot set 40%" after="3" within="3"/>
    <expect that="Cues.lastCue eq '2' and Cues.standby eq '2.5'" within="0"/>
    <send to="Cues" signal="GO"/>
    <expect signal="STORM"/>
  </test>

  <test name="a bounced GO is one, an early one takes the follow-on's place, and HOLD drops it">
    <send to="Cues" signal="GO"/>
    <send to="Cues" signal="GO"/>
    <never command="spot *" for="1"/>
    <send to="Cues" signal="GO"/>
    <never signal="STORM" for="5"/>
    <send to="Cues" signal="GO_TO" args="1"/>
    <send to="Cues" signal="HOLD"/>
    <never command="spot *" for="5"/>
  </test>

  <test name="the operator moves in the list, and its end is the end">
    <send to="Cues" signal="STANDBY" args="4"/>
    <send to="Cues" signal="STANDBY" args="99"/>
    <send to="Cues" signal="BACK"/>
    <send to="Cues" signal="DESK_GO" args="'', ''"/>
    <expect signal="CUE" args="'3', ''"/>
    <wait time="1"/>
    <send to="Cues" signal="DESK_GO" args="'4', '1'"/>
    <expect command="Band play end.wav"/>
    <wait time="1"/>
    <send to="Cues" signal="GO"/>
    <never signal="CUE" for="1"/>
  </test>

  <test name="running time code fires each cue once, on its frame">
    <send to="Tape" signal="ROLL" args="3609"/>
    <expect that="Cues.lastCue eq '2.5'" within="2"/>
    <expect that="%round(Cues.timecode, 2) eq 3610.52" within="0"/>
    <expect signal="STORM"/>
    <never signal="STORM"/>
    <expect command="Band play end.wav" after="9.3" within="9.6"/>
  </test>

  <test name="a jump fires nothing, and a rewind readies cues again">
    <send to="Tape" signal="ROLL" args="3615"/>
    <never signal="CUE" for="2"/>
    <expect that="Cues.standby eq '3'" within="0"/>
    <send to="Tape" signal="ROLL" args="3610"/>
    <expect signal="STORM"/>
  </test>

  <test name="time code does not repeat a cue that went by hand, and can be ignored">
    <send to="Tape" signal="ROLL" args="3609"/>
    <wait time="0.5"/>
    <send to="Cues" signal="GO_TO" args="2.5"/>
    <expect signal="STORM"/>
    <never signal="STORM" for="3"/>
    <send to="Cues" signal="CHASE" args="false"/>
    <never command="Band *" for="20"/>
  </test>
</tests>

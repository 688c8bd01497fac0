<show rate="25">
  <agent name="Cues">
    <var name="level" value="40"/>
    <use part="cue-list" debounce="0.2">
      <cue number="1" label="House out" follow="3">
        <sfx>house fade 0% 3s</sfx>
        <gfx>hud text "Hush now"</gfx>
      </cue>
      <cue number="2"><sfx>spot set {@level}%</sfx></cue>
      <cue number="2.5" at="01:00:10:12" signal="STORM"/>
      <cue number="3"/>
      <cue number="4" at="01:00:20:00"><aud>Band play end.wav</aud></cue>
    </use>
    <action signal="STORM"/>
  </agent>

  <!-- Time code, at every second frame. -->
  <agent name="Tape">
    <var name="frame" value="0"/>
    <action signal="ROLL" params="seconds"><asl>frame = seconds * 25;</asl></action>
    <trigger time="0.08" repeat="y">
      <guard>frame gt 0</guard>
      <asl>%send(Cues, 'TIMECODE', frame / 25); frame += 2;</asl>
    </trigger>
  </agent>
</show>

<part>
  <doc>
    Numbered cues that go at GO, after each other, or at their time code.

    It takes `GO`; `GO_TO number`, which fires that cue; `DESK_GO number list`, which is what a MIDI
    device's `msc="go"` input gives; `STANDBY number` and `BACK`, which only move in the list; and
    `HOLD`, which drops a waiting follow-on. `standby` is the number of the next cue, and `lastCue` of
    the last.

    `TIMECODE seconds` is what a MIDI device's `timecode="any"` input gives. Running code fires each cue
    that it passes, unless that has gone already. A jump fires none, and stands by for the cue after
    the last one that it is past. `CHASE false` makes it ignore time code, until `CHASE true`.
  </doc>
  <example><![CDATA[
    <agent name="Cues">
      <use part="cue-list">
        <cue number="1" label="House out" follow="3"><sfx>house fade 0% 3s</sfx></cue>
        <cue number="2" label="Overture"><aud>Band play overture.wav</aud></cue>
        <cue number="2.5" label="Title" at="01:00:30:00"><gfx>hud text "Act one"</gfx></cue>
      </use>
    </agent>
  ]]></example>

  <param name="cues" each="cue" min="1">
    In their order.
    <param name="number" type="text" key="y">What it is called by, such as `12.5`.</param>
    <param name="label" type="text" default="">What it is, for people.</param>
    <param name="at" type="text" default="" form="##:##:##:##">The time code at which it goes.</param>
    <param name="follow" type="number" default="0" min="0">Seconds after which the next goes by itself; 0 for never.</param>
    <param name="signal" type="signal" default="">Sent when it goes, for an action with waits or guards.</param>
    <param name="sfx" each="sfx">For lights and props.<param name="text" type="text">A command.</param></param>
    <param name="gfx" each="gfx">For graphics clients.<param name="text" type="text">A command.</param></param>
    <param name="aud" each="aud">For sound.<param name="text" type="text">A command.</param></param>
  </param>
  <param name="fps" type="number" default="25" min="1">The time code's frames a second; 30 for drop-frame.</param>
  <param name="debounce" type="number" default="0" min="0">Seconds after a GO in which another is ignored.</param>
  <param name="tell" type="agent" default="{@SELF}">Who gets its signals.</param>
  <param name="fired" type="signal" default="CUE">Sent for each cue, with its number and label.</param>

  <var name="standby" value="" type="text"/>
  <var name="lastCue" value="" type="text"/>
  <var name="isChasing" value="true"/>
  <var name="timecode" value="-100"/> <!-- the seconds up to which cues have been fired -->

  <!-- Past the end for a number that no cue has. -->
  <function name="cuePlace" params="all number">
    var place = 0;
    while (place lt %length(all) and all[place][0] ne %text(number)) place++;
    return place;
  </function>

  <function name="standBy" params="all place">
    %cancel('follow');
    standby = place lt %length(all) ? all[place][0] : '';
  </function>

  <function name="fireCue" params="all place">
    if (place ge %length(all)) return;
    var cue = all[place];
    lastCue = cue[0];
    standBy(all, place + 1);
    for (var command in cue[5]) %sfxcommand(command[0]);
    for (var command in cue[6]) %gfxcommand(command[0], hold=false);
    for (var command in cue[7]) %audcommand(command[0], hold=false);
    if (cue[4] ne '') %send(tell, cue[4]);
    %send(tell, fired, cue[0], cue[1]);
    if (cue[3] gt 0) %send(SELF, 'CUE_FOLLOWS', standby, after=cue[3], key='follow');
  </function>

  <function name="fireNumber" params="number">
    var all = cues;
    fireCue(all, cuePlace(all, number));
  </function>

  <function name="pressGo" params="number">
    if (debounce gt 0 and %timeLeft('debounce') gt 0) return;
    if (debounce gt 0) %send(SELF, 'CUE_FOLLOWS', '', after=debounce, key='debounce');
    fireNumber(number);
  </function>

  <!-- Half a frame early, so that rounding makes no cue late. Below all time for one with no code. -->
  <function name="cueSeconds" params="cue">
    if (cue[2] eq '') return -1000;
    var part = %split(cue[2], ':');
    return %number(part[0]) * 3600 + %number(part[1]) * 60 + %number(part[2]) + (%number(part[3]) - 0.5) / fps;
  </function>

  <action signal="START"><asl>standBy(cues, 0);</asl></action>
  <action signal="GO"><asl>pressGo(standby);</asl></action>
  <action signal="GO_TO" params="number"><asl>pressGo(number);</asl></action>
  <action signal="DESK_GO" params="number list"><asl>pressGo(number eq '' ? standby : number);</asl></action>
  <action signal="CUE_FOLLOWS" params="number">
    <guard>number eq standby</guard>
    <asl>fireNumber(number);</asl>
  </action>
  <action signal="HOLD"><cancel key="follow"/></action>
  <action signal="BACK"><asl>standBy(cues, %max(0, cuePlace(cues, standby) - 1));</asl></action>
  <action signal="STANDBY" params="number">
    <guard>cuePlace(cues, number) lt %length(cues)</guard>
    <asl>standBy(cues, cuePlace(cues, number));</asl>
  </action>

  <action signal="CHASE" params="wanted">
    <asl>
      isChasing = %number(wanted) ne 0;
      timecode = -100;
    </asl>
  </action>

  <action signal="TIMECODE" params="seconds">
    <guard>isChasing</guard>
    <asl>
      var all = cues;
      var place = 0;
      // A tape can stumble back a few frames, and a link can lose a second.
      if (seconds lt timecode - 0.25 or seconds gt timecode + 2) {
        // Code that starts on a cue is first heard a few frames after it.
        timecode = seconds - 4 / fps;
        var next = 0;
        for (place = 0; place lt %length(all); place++) {
          if (all[place][2] ne '' and cueSeconds(all[place]) le timecode) next = place + 1;
        }
        // Before the first code, the cues that go by hand are left as they are.
        var first = 0;
        while (first lt %length(all) and all[first][2] eq '') first++;
        standBy(all, next gt 0 ? next : %min(first, cuePlace(all, standby)));
      } else {
        for (place = cuePlace(all, standby); place lt %length(all); place++) {
          var due = cueSeconds(all[place]);
          if (due gt timecode and due le seconds) fireCue(all, place);
        }
        timecode = %max(timecode, seconds);
      }
    </asl>
  </action>
</part>

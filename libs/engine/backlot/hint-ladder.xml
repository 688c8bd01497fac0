<part>
  <doc>
    Gives hints one after another, for as long as visitors are stuck.

    It takes `NEXT_HINT`, from visitors who ask; `PROGRESS`, which starts the wait again; and
    `HINT text`, a game master's own, which is not counted. `given` counts the rest.
    `showHint(words)` sends `hud panel`, and `hideHint()` clears it.
  </doc>
  <example><![CDATA[
    <agent name="Hints">
      <use part="hint-ladder" every="300">
        <hint>Look at the shelf.</hint>
        <hint after="120">One book is not like the others.</hint>
      </use>
    </agent>
  ]]></example>

  <param name="hints" each="hint" min="1">
    In the order given.
    <param name="text" type="text">What it says.</param>
    <param name="after" type="number" default="0" min="0">Its own wait, in place of `every`.</param>
  </param>
  <param name="every" type="number" default="300" min="0">Seconds before each hint.</param>
  <param name="stuck" type="bool" default="true">Whether hints are wanted. The wait starts when it comes true.</param>
  <param name="clock" type="number" default="CLOCK">The seconds to go by, such as a countdown's `played`.</param>
  <param name="stays" type="number" default="60" min="0">Seconds for which a hint is shown.</param>
  <param name="title" type="text" default="Hint">The panel's title.</param>
  <param name="sound" type="text" default="">A file to play with each.</param>
  <param name="screen" type="text" default="*">The clients that show it.</param>

  <var name="given" value="0"/>
  <var name="isHintTimed" value="false"/>
  <var name="hintDue" value="0"/>

  <function name="showHint" params="words">
    if (sound ne '') %audcommand('{@SELF} play {@sound}', hold=false);
    %gfxcommand('hud panel {@title} "{@words}"', to=screen, keep='panel');
  </function>

  <function name="hideHint">%gfxcommand('hud panel off', to=screen, keep='panel');</function>

  <function name="giveHint" params="words">
    showHint(words);
    %send(SELF, 'HINT_OVER', after=stays, key='hint');
  </function>

  <function name="timeHint">
    isHintTimed = given lt %length(hints);
    if (not isHintTimed) return;
    var own = hints[given][1];
    hintDue = clock + (own gt 0 ? own : every);
  </function>

  <function name="climbHints">
    if (given ge %length(hints)) return;
    giveHint(hints[given][0]);
    given++;
    timeHint();
  </function>

  <reflex>
    <asl>
      if (not stuck) isHintTimed = false;
      else if (not isHintTimed) timeHint();
      else if (clock ge hintDue - DT / 2) climbHints();
    </asl>
  </reflex>

  <action signal="NEXT_HINT">
    <guard>stuck</guard>
    <asl>climbHints();</asl>
  </action>
  <action signal="PROGRESS"><asl>timeHint();</asl></action>
  <action signal="HINT" params="words"><asl>giveHint(words);</asl></action>
  <action signal="HINT_OVER"><asl>hideHint();</asl></action>

  <!-- START comes after a reset too, and clears what the last group left. -->
  <action signal="START"><asl>hideHint();</asl></action>
</part>

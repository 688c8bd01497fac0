<part>
  <doc>
    A conversation in which the visitor chooses what to answer.

    It takes `CHOOSE number`, counted from 1 among the choices on offer, and `HANG_UP`. `node` is where
    it is, or empty; `heard` lists the nodes that it has been to, for conditions. `sayLine(words)` sends
    `hud panel`, and `endLines()` clears it. Each choice is a `hud button`. A node with no choice on
    offer goes on by itself.
  </doc>
  <example><![CDATA[
    <agent name="Ghost">
      <use part="dialogue">
        <node name="hello" say="Who disturbs my library?">
          <choice to="name" when="not %contains(heard, 'name')">Who are you?</choice>
          <choice signal="FLED">Run away</choice>
        </node>
        <node name="name" say="I kept these books for sixty years." to="hello"/>
      </use>
      <action signal="FLED"><audcommand>{@SELF} play laugh.wav</audcommand></action>
    </agent>
  ]]></example>

  <param name="nodes" each="node" min="1">
    It begins at the first.
    <param name="name" type="text" key="y">What choices call it.</param>
    <param name="say" type="text">The line.</param>
    <param name="signal" type="signal" default="">Sent when the line is said.</param>
    <param name="to" type="text" default="" among="nodes">Where it goes on to by itself; nowhere ends the talk.</param>
    <param name="time" type="number" default="4" min="0">Seconds until then.</param>
    <param name="choices" each="choice" max="6">
      What the visitor can answer.
      <param name="text" type="text">On its button.</param>
      <param name="to" type="text" default="" among="nodes">Where it leads; nowhere ends the talk.</param>
      <param name="when" type="bool" default="true">Whether it is on offer.</param>
      <param name="signal" type="signal" default="">Sent when it is chosen.</param>
    </param>
  </param>
  <param name="speaker" type="text" default="{@SELF}">The panel's title.</param>
  <param name="patience" type="number" default="60" min="0">Seconds with no answer after which it ends; 0 for never.</param>
  <param name="start" type="signal" default="TALK">Begins it, unless it is going on.</param>
  <param name="screen" type="text" default="*">The clients that show it.</param>
  <param name="tell" type="agent" default="{@SELF}">Who gets its signals.</param>
  <param name="done" type="signal" default="TALKED">Sent at its end, with the last node.</param>

  <var name="node" value="" type="text"/>
  <var name="heard" value="[]"/>
  <var name="offered" value="[]"/>

  <function name="sayLine" params="words">
    %gfxcommand('hud panel "{@speaker}" "{@words}"', to=screen, keep='panel');
  </function>

  <function name="endLines">%gfxcommand('hud panel off', to=screen, keep='panel');</function>

  <function name="withdrawChoices">
    for (var i = 0; i lt %length(offered); i++) {
      %gfxcommand('hud button "{= offered[i][0]}" off', to=screen);
      %gfxcommand('', keep='choice{@i}');
    }
    offered = [];
  </function>

  <function name="endTalk">
    withdrawChoices();
    %cancel('dialogue');
    endLines();
    %send(tell, done, node);
    node = '';
  </function>

  <function name="enterNode" params="name">
    withdrawChoices();
    for (var each in nodes) {
      if (each[0] ne name) continue;
      node = name;
      if (not %contains(heard, name)) heard = %append(heard, name);
      sayLine(each[1]);
      if (each[2] ne '') %send(tell, each[2]);
      for (var choice in each[5]) {
        if (not choice[2]) continue;
        var i = %length(offered);
        offered = %append(offered, choice);
        %gfxcommand('hud button "{= choice[0]}" CHOICE_{= i + 1}', to=screen, keep='choice{@i}');
      }
      if (offered eq []) %send(SELF, 'DIALOGUE_GO', each[3], after=each[4], key='dialogue');
      else if (patience gt 0) %send(SELF, 'DIALOGUE_GO', '', after=patience, key='dialogue');
      return;
    }
    endTalk();
  </function>

  <!-- The next node waits two ticks, so that its conditions see what the choice's signal has done. -->
  <function name="takeChoice" params="number">
    if (number lt 1 or number gt %length(offered) or number ne %floor(number)) return;
    var choice = offered[number - 1];
    withdrawChoices();
    if (choice[3] ne '') %send(tell, choice[3]);
    %send(SELF, 'DIALOGUE_GO', choice[1], after=2 * DT, key='dialogue');
  </function>

  <action signal="{@start}">
    <guard>node eq ''</guard>
    <asl>enterNode(nodes[0][0]);</asl>
  </action>
  <action signal="DIALOGUE_GO" params="name">
    <guard>node ne ''</guard>
    <asl>enterNode(name);</asl>
  </action>
  <action signal="HANG_UP">
    <guard>node ne ''</guard>
    <asl>endTalk();</asl>
  </action>
  <action signal="CHOOSE" params="number"><asl>takeChoice(%number(number, 0));</asl></action>

  <!-- A button's signal has no arguments. -->
  <action signal="CHOICE_1"><asl>takeChoice(1);</asl></action>
  <action signal="CHOICE_2"><asl>takeChoice(2);</asl></action>
  <action signal="CHOICE_3"><asl>takeChoice(3);</asl></action>
  <action signal="CHOICE_4"><asl>takeChoice(4);</asl></action>
  <action signal="CHOICE_5"><asl>takeChoice(5);</asl></action>
  <action signal="CHOICE_6"><asl>takeChoice(6);</asl></action>
</part>

<agent name="Countdown" group="Room">
  <var name="left" value="3600"/> <!-- seconds on the display -->
  <var name="played" value="0"/>  <!-- seconds that have run; added time does not flatter a score -->
  <var name="rest" value="1"/>    <!-- what remains of the present second -->

  <function name="display">
    %gfxcommand('hud clock {= mmss(left)}', keep='clock', hold=false);
  </function>

  <!-- Less than zero takes time away. -->
  <action signal="ADD" params="seconds">
    <guard>left gt 0 and STATE ne 'stopped'</guard>
    <asl>
      left = %max(1, left + %round(seconds));
      display();
    </asl>
  </action>
  <action signal="OVER"><become state="stopped"/></action>

  <state name="ready">
    <enter><asl>display();</asl></enter>
    <action signal="PLAY"><become state="running"/></action>
  </state>

  <state name="running">
    <!-- Leaving the state cancels the wait, and so ends the loop. -->
    <enter>
      <asl>
        while (left gt 0) {
          %wait(rest, key='second');
          rest = 1;
          left--;
          played++;
          display();
        }
      </asl>
      <communique to="Game" signal="TIME_UP"/>
    </enter>
    <action signal="HOLD">
      <asl>rest = %timeLeft('second');</asl>
      <become state="held"/>
    </action>
  </state>

  <state name="held">
    <action signal="RESUME"><become state="running"/></action>
  </state>

  <state name="stopped"/>
</agent>

<part>
  <doc>
    A clock that counts seconds down, and can be held.

    It takes `HOLD` and `RESUME`, which lose no time; `ADD seconds`, where less than zero takes time
    away; and `REWIND`. Its states are `ready`, `running`, `held` and `stopped`. `left` is the seconds
    on the display, and `played` those that have run. `showClock()` sends `hud clock MM:SS`.
  </doc>
  <example><![CDATA[
    <agent name="Countdown">
      <use part="countdown" seconds="600"/>
      <action signal="TIME_UP"><gfxcommand>hud text "Time is up"</gfxcommand></action>
    </agent>
  ]]></example>

  <param name="seconds" type="number" min="1">What it starts from: a number, or a constant.</param>
  <param name="start" type="signal" default="PLAY">Sets it going. With START, it does not wait.</param>
  <param name="stop" type="signal" default="OVER">Stops it where it is.</param>
  <param name="tell" type="agent" default="{@SELF}">Who hears of the end.</param>
  <param name="done" type="signal" default="TIME_UP">Sent at zero.</param>
  <param name="screen" type="text" default="*">The clients that show it.</param>

  <var name="left" value="{@seconds}" type="number"/>
  <var name="played" value="0"/>
  <var name="restOfSecond" value="1"/>

  <function name="showClock">
    var shown = %format('%02d:%02d', %floor(left / 60), left mod 60);
    %gfxcommand('hud clock {@shown}', to=screen, keep='clock', hold=false);
  </function>

  <action signal="ADD" params="more">
    <guard>left gt 0 and STATE ne 'stopped'</guard>
    <asl>
      left = %max(1, left + %round(more));
      showClock();
    </asl>
  </action>
  <action signal="{@stop}"><become state="stopped"/></action>
  <action signal="REWIND">
    <asl>
      if (STATE eq 'ready') rewindClock();
      %become('ready');
    </asl>
  </action>

  <function name="rewindClock">
    left = %ceil(seconds);
    played = 0;
    restOfSecond = 1;
    showClock();
  </function>

  <state name="ready">
    <enter><asl>rewindClock();</asl></enter>
    <action signal="{@start}"><become state="running"/></action>
  </state>

  <state name="running">
    <!-- Leaving the state cancels the wait, and so ends the loop. -->
    <enter>
      <asl>
        while (left gt 0) {
          %wait(restOfSecond, key='second');
          restOfSecond = 1;
          left--;
          played++;
          showClock();
        }
        %send(tell, done);
        %become('stopped');
      </asl>
    </enter>
    <action signal="HOLD">
      <asl>restOfSecond = %timeLeft('second');</asl>
      <become state="held"/>
    </action>
    <action signal="RESUME"><become state="running"/></action>
  </state>

  <state name="held">
    <action signal="RESUME"><become state="running"/></action>
    <action signal="HOLD"><become state="held"/></action>
  </state>

  <state name="stopped"/>
</part>

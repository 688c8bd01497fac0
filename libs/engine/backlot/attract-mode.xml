<part>
  <doc>
    Invites passers-by when nobody has done anything for a while.

    Its states are `booting`, `active` and `attract`. The agent's own behaviours can call
    `keepAwake()`, which does what `activity` does.
  </doc>
  <example><![CDATA[
    <agent name="Lure">
      <use part="attract-mode" idle="45">
        <slide time="8">hud text "Touch to begin"</slide>
        <slide time="4">hud text "Dive into the Cretaceous"</slide>
      </use>
      <action signal="AWAKE"><gfxcommand>hud text "Choose a story"</gfxcommand></action>
    </agent>
  ]]></example>

  <param name="idle" type="number" default="60" min="0">Seconds of nothing after which it attracts.</param>
  <param name="activity" type="signal" default="TOUCH">What shows that somebody is there.</param>
  <param name="busy" type="bool" default="false">While this holds, as during a film, the idle time does not begin.</param>
  <param name="begins" type="text" default="attract" form="attract active">The state after a start.</param>
  <param name="slides" each="slide">
    Played round and round while it attracts.
    <param name="text" type="text">A command for graphics clients.</param>
    <param name="time" type="number" default="10" min="0">Seconds until the next.</param>
  </param>
  <param name="screen" type="text" default="*">The clients that show them.</param>
  <param name="tell" type="agent" default="{@SELF}">Who hears of it.</param>
  <param name="attracting" type="signal" default="ATTRACT">Sent when it begins to attract.</param>
  <param name="woken" type="signal" default="AWAKE">Sent when somebody has come.</param>

  <function name="keepAwake">
    %become('active');
    %send(SELF, 'IDLE_OVER', after=idle, key='idle');
  </function>

  <action signal="{@activity}"><asl>keepAwake();</asl></action>

  <state name="booting">
    <enter><asl>%become(begins eq 'attract' ? 'attract' : 'active');</asl></enter>
  </state>

  <state name="active">
    <enter>
      <asl>
        keepAwake();
        %send(tell, woken);
      </asl>
    </enter>
    <reflex edge="y">
      <guard>not busy</guard>
      <asl>keepAwake();</asl>
    </reflex>
    <action signal="IDLE_OVER">
      <guard>not busy</guard>
      <become state="attract"/>
    </action>
  </state>

  <state name="attract">
    <enter>
      <asl>
        %send(tell, attracting);
        while (%length(slides) gt 0) {
          for (var slide in slides) {
            %gfxcommand(slide[0], to=screen, keep='slide', hold=false);
            %wait(slide[1]);
          }
        }
      </asl>
    </enter>
    <exit><gfxcommand keep="slide"/></exit>
  </state>
</part>

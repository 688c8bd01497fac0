<!-- A guard walks a round, shoots at a trainee in sight, and goes to where one was last seen. -->
<agent name="Guard" like="Person" count="3">
  <var name="colour" value="#b5482f"/>
  <var name="speed" value="1100"/>
  <var name="rounds" value="[[[6500, 2200], [14000, 2200], [16000, 6000], [9000, 6000]],
                             [[15000, 9500], [7500, 9200], [11000, 6000], [17500, 6600]],
                             [[8500, 10500], [14500, 11000]]]"/>
  <var name="post" value="0"/>
  <var name="seen" value="0 0 0"/>

  <function name="postAt" params="number">
    var round = rounds[INDEX - 1];
    var it = round[number mod %length(round)];
    return %vec(it[0], 0, it[1]);
  </function>
  <function name="reach">
    return Air.smoke gt Air.thick ? 2000 : Fusebox.working ? 14000 : 5000;
  </function>

  <action signal="START"><asl>location = postAt(0);</asl></action>
  <action signal="HIT"><guard>standing</guard><asl>fall();</asl><become state="out"/></action>
  <action signal="STAND_DOWN"><asl>stand();</asl><become state="out"/></action>

  <trigger time="0.2" repeat="y" first="0.2 + 0.067 * INDEX">
    <guard>STATE ne 'out'</guard>
    <los reply="LOOKED" to="Trainee" fov="120" range="reach()"/>
  </trigger>
  <action signal="LOOKED" params="status, sight">
    <guard>status eq 'ok' and STATE ne 'out' and standing and not %holds('found')</guard>
    <case>
      <guard>sight[0]</guard>
      <asl>seen = Trainee.location;</asl>
      <become state="engaged"/>
    </case>
    <case else="y"><guard>STATE eq 'engaged'</guard><become state="searching"/></case>
  </action>

  <state name="patrolling">
    <enter><communique to="{@SELF}" signal="ARRIVED"/></enter>
    <action signal="ARRIVED">
      <wait time="1"/>
      <asl>post++;</asl>
      <communique to="{@SELF}" signal="GO" args="postAt(post)"/>
    </action>
  </state>

  <state name="engaged">
    <enter>
      <asl>stand(); note('spotted', %round(%getDistance(SELF, Trainee) / 1000));</asl>
      <say line="halt" expires="0.5"/>
    </enter>
    <reflex><result>orientation.yaw = bearing(seen)</result></reflex>
    <trigger time="1.6" repeat="y">
      <guard>not %holds('found')</guard>
      <audcommand hold="n">{@SELF} play shot.wav overlap</audcommand>
      <asl>
        var aim = %normalize(seen + %vec(0, -450, 0) - location);
        var error = %vec(%random(-1, 1), %random(-1, 1), %random(-1, 1)) * 0.06;
        %trajectory('STRUCK', direction=aim + error, hits=1, ignore=[Guard, Leader, Envoy, Instructor, Fusebox, Plate]);
      </asl>
    </trigger>
  </state>
  <action signal="STRUCK" params="status, hits">
    <guard>status eq 'ok'</guard>
    <asl>land(location + %vec(0, 1650, 0), hits);</asl>
  </action>

  <state name="searching">
    <enter><communique to="{@SELF}" signal="GO" args="seen"/></enter>
    <action signal="ARRIVED"><wait time="2"/><become state="patrolling"/></action>
  </state>

  <state name="out"/>
</agent>

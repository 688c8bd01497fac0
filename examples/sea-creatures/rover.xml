<agent name="Rover" type="model">
  <!-- Figure 2 of O'Connor and Hughes's paper on MRScript. -->
  <init>
    <!--create Rover-->
    <gfxcommand>system make {@SELF} as
      character</gfxcommand>
    <gfxcommand>{@SELF} set character
      MRSC_rov.rov</gfxcommand>
    <gfxcommand>world add agent
      {@SELF}</gfxcommand>
    <gfxcommand hold="n">world show
      {@SELF}</gfxcommand>

    <audcommand>system make {@SELF} as
      character</audcommand>
    <audcommand>Surround show
      {@SELF}</audcommand>
    <audcommand hold="n">{@SELF} loop
      MRSC_audio.rov</audcommand>
  </init>

  <var name="location" value="0 2000 0"/>
  <var name="speed" value="0"/> <!-- mm/s, forwards -->
  <var name="climb" value="0"/> <!-- mm/s, upwards -->
  <var name="thrust" value="0"/> <!-- from -1 to 1, while a key or a stick is held -->
  <var name="lift" value="0"/>   <!-- the same, upwards -->
  <var name="idleTime" value="60"/>

  <!-- Sideways turns the Rover by that many degrees, and forwards gives it a push. -->
  <action signal="TRACKBALL" params="dx dy">
    <asl>
      takeControl();
      orientation.yaw -= dx;
      speed = %clamp(speed + 20 * dy, -1000, 2000);
    </asl>
  </action>
  <action signal="UP"><asl>takeControl(); climb = 500;</asl></action>
  <action signal="DOWN"><asl>takeControl(); climb = -500;</asl></action>
  <action signal="STEER" params="x y">
    <asl>takeControl(); angularVelocity.yaw = -70 * x; thrust = y;</asl>
  </action>
  <action signal="LIFT" params="y"><asl>takeControl(); lift = y;</asl></action>

  <function name="takeControl">
    if (STATE eq 'attract') angularVelocity.yaw = 0;
    %become('piloted');
    // This replaces the last IDLE, because it has the same key.
    %send(SELF, 'IDLE', after=idleTime, key='idle');
  </function>

  <action signal="START"><asl>takeControl();</asl></action>

  <state name="piloted">
    <action signal="IDLE"><become state="attract"/></action>
  </state>

  <!-- With nobody at the controls, the Rover cruises in circles to draw a crowd. -->
  <state name="attract">
    <enter><asl>angularVelocity.yaw = 10; thrust = 0; lift = 0;</asl></enter>
    <reflex><asl>speed = 400;</asl></reflex>
  </state>

  <!-- The water slows the Rover, and a wall takes away the part of its motion that would cross it. -->
  <reflex>
    <asl>
      speed = thrust eq 0 ? drag(speed) : speed + (1600 * thrust - speed) * 2 * DT;
      climb = lift eq 0 ? drag(climb) : climb + (800 * lift - climb) * 3 * DT;
      var wanted = %forward(orientation) * speed + %vec(0, climb, 0);
      linearVelocity = (inTank(location + wanted * DT, 0) - location) / DT;
    </asl>
  </reflex>

  <function name="drag" params="v">
    return %abs(v) lt 10 ? 0 : v * (1 - DT);
  </function>
</agent>

<show name="Range">
  <scene file="hall.obj" units="m"/>
  <mover name="person" radius="300" height="1800"/>

  <!-- Its location is its hinge. -->
  <agent name="Door">
    <var name="location" value="10000 0 5000"/>
    <var name="orientation" value="90 0 0"/>
    <body object="door"/>
    <action signal="SHUT">
      <result>orientation.yaw = 0</result>
      <!-- A path goes round the bodies as they were when it was asked for. -->
      <communique to="Guard" signal="WANDER"/>
    </action>
    <action signal="OPEN"><result>orientation.yaw = 90</result></action>
  </agent>

  <agent name="Trainee">
    <var name="location" value="2000 0 6000"/>
    <var name="orientation" value="90 0 0"/>
    <body radius="250" height="1800" eye="0 1600 0"/>
    <action signal="FIRE">
      <communique to="Rifle" signal="SHOOT"/>
    </action>
    <action signal="THROW">
      <trajectory reply="LANDED" velocity="6000 3000 0" drag="0.1" radius="40" hits="1"/>
    </action>
    <action signal="LANDED" params="status, hits">
      <guard>status eq 'ok' and %length(hits) gt 0</guard>
      <asl>%wait(hits[0][4]);</asl>
      <gfxcommand>system make Smoke as smoke</gfxcommand>
      <gfxcommand>Smoke at {= hits[0][1]}</gfxcommand>
    </action>
  </agent>

  <!-- The trainee aims at what the screen shows, which is a twentieth of a second old. -->
  <agent name="Rifle">
    <action signal="SHOOT">
      <trajectory reply="STRUCK" from="Trainee" hits="1" ago="0.05"/>
    </action>
    <action signal="STRUCK" params="status, hits">
      <guard>status eq 'ok' and %length(hits) gt 0</guard>
      <gfxcommand done="SHOWN">hud readout impact "{= hits[0][0]} at {= hits[0][1]}"</gfxcommand>
    </action>
    <action signal="SHOWN" params="outcome">
      <syscommand>log the impact was shown: {@outcome}</syscommand>
    </action>
  </agent>

  <agent name="Guard" count="12">
    <var name="sees" value="false"/>
    <body radius="250" height="1800" eye="0 1600 0"/>
    <action signal="START">
      <result>location = %vec(12000 + 1200 * ((INDEX - 1) mod 4), 0, 1000 + 2500 * %floor((INDEX - 1) / 4))</result>
      <communique to="{@SELF}" signal="WANDER"/>
    </action>

    <action signal="WANDER">
      <path reply="ROUTE" key="route" to="%vec(%random(500, 19500), 0, %random(500, 9500))" ignore="'Guard'"/>
    </action>
    <action signal="ROUTE" params="status, route">
      <case>
        <guard>status eq 'ok'</guard>
        <follow points="route[2]" speed="1400" done="WANDER"/>
      </case>
      <case else="y">
        <communique to="{@SELF}" signal="WANDER" after="1"/>
      </case>
    </action>

    <trigger time="0.1" repeat="y">
      <guard>%hasService('los')</guard>
      <los reply="LOOKED" to="Trainee" fov="110" range="15000"/>
    </trigger>
    <action signal="LOOKED" params="status, sight">
      <guard>status eq 'ok' and sight[0] ne sees</guard>
      <asl>sees = sight[0];</asl>
      <gfxcommand hold="n" keep="alert">{@SELF} set colour {= sees ? 'red' : 'white'}</gfxcommand>
    </action>
  </agent>
</show>

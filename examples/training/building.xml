<region name="yard" points="-6000 -2000, 4000 -2000, 4000 14000, -6000 14000"/>
<region name="hall" points="4000 4500, 20000 4500, 20000 7500, 4000 7500"/>
<region name="office" points="4000 0, 12000 0, 12000 4500, 4000 4500"/>
<region name="store" points="12000 0, 20000 0, 20000 4500, 12000 4500"/>
<region name="workshop" points="4000 7500, 12000 7500, 12000 12000, 4000 12000"/>
<region name="archive" points="12000 7500, 20000 7500, 20000 12000, 12000 12000"/>
<region name="porch" points="2200 5000, 4000 5000, 4000 7000, 2200 7000"/>

<!-- What is only to be looked at: trees, windows and signs. -->
<agent name="Site"><init><asl>dress('models/site.obj');</asl></init></agent>

<!-- Its location is its hinge. Its contact, or a trainee on the porch, opens it. -->
<agent name="Door" group="props">
  <var name="location" value="4000 0 5200"/>
  <body object="door"/>
  <action signal="PUSH">
    <guard>orientation.yaw eq 0</guard>
    <communique to="{@SELF}" signal="BREACH"/>
  </action>
  <action signal="BREACH"><communique to="{@SELF}" signal="OPEN"/></action>
  <action signal="OPEN">
    <asl>orientation.yaw = 90; note('breach', 'hall');</asl>
    <communique to="Exercise" signal="BREACHED"/>
  </action>
  <action signal="URGE"><communique to="Instructor" signal="ADVISE" args="'hint-door'"/></action>
</agent>

<!-- It watches the front door. The beacon shows the guards whether it has seen anyone. -->
<agent name="Alarm" group="props">
  <var name="location" value="9000 2600 6000"/>
  <init>
    <gfxcommand>system make beacon as light</gfxcommand>
    <gfxcommand>beacon at 9000 2700 6000</gfxcommand>
    <gfxcommand>beacon set range 9000</gfxcommand>
  </init>
  <action signal="START"><sfxcommand keep="beacon">beacon set black</sfxcommand></action>
  <action signal="RAISE">
    <wait time="0.2"/> <!-- for the door to be out of the way -->
    <los reply="WATCHED" to="Trainee"/>
  </action>
  <action signal="WATCHED" params="status, sight">
    <asl>var seen = status eq 'ok' and sight[0];</asl>
    <sfxcommand keep="beacon">beacon set {= seen ? 'red' : 'amber'}</sfxcommand>
    <asl>note('alarm', seen ? 'seen' : 'unseen');</asl>
    <finish/>
  </action>
  <reflex edge="y">
    <guard>not Fusebox.working</guard>
    <sfxcommand keep="beacon">beacon set black</sfxcommand>
  </reflex>
</agent>

<!-- Shot out, it leaves the guards half blind, and the alarm dead. -->
<agent name="Fusebox" group="props targets">
  <var name="location" value="3780 1500 3600"/>
  <var name="working" value="true"/>
  <body size="240 700 500"/>
  <init>
    <asl>dress('models/fusebox.obj');</asl>
    <gfxcommand>system make house as light</gfxcommand>
    <gfxcommand>house at 13000 4500 6000</gfxcommand>
    <gfxcommand>house set range 16000</gfxcommand>
  </init>
  <action signal="START">
    <sfxcommand keep="house">house set 100%</sfxcommand>
    <gfxcommand keep="sun" hold="n">world sun 100%</gfxcommand>
  </action>
  <action signal="WOUND"><communique to="{@SELF}" signal="HIT"/></action>
  <action signal="HIT">
    <sfxcommand keep="house">house fade 10% 300ms</sfxcommand>
    <gfxcommand keep="sun" hold="n">world sun 15%</gfxcommand>
    <asl>note('down', 'lights');</asl>
  </action>
</agent>

<!-- The trainee's eyes. A tracker owns this pose while it has one; else the stage's keys do. -->
<agent name="Head" group="props">
  <var name="location" value="-1000 1650 12000"/>
  <var name="orientation" value="140 0 0"/>
  <var name="pace" value="0"/>
  <var name="speed" value="2400"/>

  <action signal="STEER" params="right, forwards">
    <asl>pace = forwards; angularVelocity.yaw = -110 * right;</asl>
    <asl>if (forwards eq 0) %halt();</asl>
  </action>
  <action signal="DRAG" params="right, down">
    <asl>
      orientation.yaw -= 0.7 * right;
      orientation.pitch = %clamp(orientation.pitch + 0.7 * down, -60, 60);
    </asl>
  </action>

  <!-- A ball is rolled a stride ahead, and along each axis, so as to slide along walls. -->
  <var name="strides" value="[]"/>
  <var name="asked" value="0 0 0"/>
  <trigger time="0.1" repeat="y">
    <guard>pace ne 0 and Trainee.health gt 0</guard>
    <asl>
      var stride = %forward(%vec(orientation.yaw, 0, 0)) * 450 * %sign(pace);
      strides = [stride, %vec(stride.x, 0, 0), %vec(0, 0, stride.z)];
      asked = location;
      var ways = [stride, %vec(stride.x lt 0 ? -1 : 1, 0, 0), %vec(0, 0, stride.z lt 0 ? -1 : 1)];
      %trajectory('ROLLED', from=location - %vec(0, 1100, 0), direction=ways, range=450,
                  radius=250, hits=1, ignore='people', key='stride');
    </asl>
  </trigger>
  <action signal="ROLLED" params="status, rolls">
    <guard>status eq 'ok' and pace ne 0</guard>
    <asl>
      for (var at in [0, 1, 2]) {
        if (%length(rolls[at]) gt 0) continue;
        var share = %length(strides[at]) / 450;
        if (share gt 0.2) %follow([asked + strides[at]], speed * %abs(pace) * share, turn=false);
        break;
      }
    </asl>
  </action>
</agent>

<agent name="Trainee" group="people targets">
  <var name="location" value="-1000 0 12000"/>
  <var name="orientation" value="140 0 0"/>
  <var name="start" value="-1000 0 12000"/>
  <var name="health" value="100"/>
  <var name="language" value="en" persist="y"/>
  <body radius="250" height="1800" eye="0 1650 0"/>
  <listener language="{@language}"/>
  <init><asl>figure('#4f7fbf');</asl></init>

  <reflex>
    <result>location = %vec(Head.location.x, 0, Head.location.z)</result>
    <result>orientation.yaw = Head.orientation.yaw</result>
  </reflex>

  <action signal="FIRE">
    <guard>health gt 0</guard>
    <communique to="Rifle" signal="SHOOT" args="%forward(Head.orientation)"/>
  </action>
  <action signal="THROW">
    <guard>health gt 0</guard>
    <communique to="Grenade" signal="LOB" args="Head.location, %forward(Head.orientation)"/>
  </action>
  <action signal="LANGUAGE" params="tag"><asl>language = tag;</asl></action>

  <action signal="ANSWER"><say line="ready"/><communique signal="ANSWERED"/></action>
  <action signal="DEMAND"><say line="demand"/><communique signal="DEMANDED"/></action>

  <action signal="ENTER" params="where">
    <case><guard>where eq 'porch'</guard><communique to="Door" signal="PUSH"/></case>
    <case else="y"><asl>note('enter', where);</asl></case>
  </action>

  <!-- Being in the envoy's room is an act, once her captor has settled or fallen. -->
  <trigger time="0.25" repeat="y">
    <guard>not %holds('found') and (%holds('screened') or not Leader.standing)</guard>
    <asl>
      for (var room in ['hall', 'store', 'archive']) {
        if (%inRegion(Envoy, room) and %inRegion(SELF, room)) %send(SELF, 'FIND', room);
      }
    </asl>
  </trigger>
  <action signal="FIND" params="room"><asl>note('found', room);</asl></action>
  <action signal="URGE" params="count, room">
    <communique to="Instructor" signal="POINT" args="room"/>
  </action>
  <action signal="TOO_SLOW"><communique to="Exercise" signal="OVER" args="'late'"/></action>

  <action signal="WOUND">
    <guard>health gt 0</guard>
    <asl>health -= 20; note('wounded', health);</asl>
    <gfxcommand hold="n">hud flash red</gfxcommand>
    <asl>if (health le 0) %send(Exercise, 'OVER', 'down');</asl>
  </action>
</agent>

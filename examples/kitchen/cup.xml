<!-- A cup that falls off the table spills and shatters. Then that runs backwards. -->

<event name="SPILL" to="cups" opposite="REFILL"><guard>full</guard></event>
<event name="SHATTER" to="cups" opposite="MEND"><guard>not broken</guard></event>

<context name="Smash">
  <role name="cup" of="cups"/>
  <when event="BUMP" to="cup" args="other, point, normal, velocity"/>
  <guard>%length(velocity) gt 3000</guard>
  <then event="SHATTER" to="cup"/>
  <then event="SPILL" to="cup" after="0.2"/>
</context>

<law name="mending" on="Smash">
  <undo after="2"/>
</law>

<agent name="Cup" group="cups">
  <var name="location" value="2700 845 1500"/>
  <var name="full" value="true"/>
  <var name="broken" value="false"/>
  <body size="80 90 80" mass="0.25" solid="not broken"/>
  <init><gfxcommand>system make {@SELF} as prop</gfxcommand></init>

  <action signal="PUSH"><result>linearVelocity.x = -1400</result></action>

  <action signal="SPILL">
    <asl>full = false;</asl>
    <gfxcommand>hud readout {@SELF} spilt</gfxcommand>
  </action>
  <action signal="REFILL">
    <asl>full = true;</asl>
    <gfxcommand>hud readout {@SELF} full</gfxcommand>
  </action>

  <action signal="SHATTER">
    <asl>broken = true;</asl>
    <gfxcommand keep="state">{@SELF} hide</gfxcommand>
    <asl>
      for (var n in [1, 2, 3]) {
        %syscommand('spawn Shard as Piece{@n}');
        %send('Piece{@n}', 'FLY', location, %forward(%vec(120 * n, -60, 0)));
      }
    </asl>
  </action>
  <action signal="MEND">
    <syscommand>destroy shards</syscommand>
    <asl>broken = false;</asl>
    <gfxcommand keep="state">{@SELF} show</gfxcommand>
  </action>
</agent>

<agent name="Shard" template="y" group="shards">
  <body size="30 10 20" mass="0.08"/>
  <init>
    <gfxcommand>system make {@SELF} as prop</gfxcommand>
    <gfxcommand>{@SELF} set size 30 10 20</gfxcommand>
  </init>
  <action signal="FLY" params="from, way">
    <result>location = from + way * 40</result>
    <result>linearVelocity = way * 1500</result>
  </action>
  <action signal="BUMP"><audcommand hold="n">{@SELF} play tinkle.wav</audcommand></action>
</agent>

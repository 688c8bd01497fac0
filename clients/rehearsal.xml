<!-- The show that the client libraries are tested on. Its name needs escaping in a subject. -->
<show name="Rehearsal №1. *" rate="100">
  <client name="wall" kind="gfx" group="screens"/>

  <agent name="Echo">
    <var name="level" value="0"/>
    <init>
      <gfxcommand>make Echo</gfxcommand>
    </init>
    <action signal="SAY" params="what">
      <gfxcommand hold="n">say {@what}</gfxcommand>
    </action>
    <action signal="JSON" params="what">
      <gfxcommand hold="n">{= %json(what)}</gfxcommand>
    </action>
    <action signal="LEVEL">
      <gfxcommand hold="n">level {@level}</gfxcommand>
    </action>
    <action signal="CALL">
      <audcommand hold="n">for aud</audcommand>
      <gfxcommand hold="n" to="screens">for screens</gfxcommand>
    </action>
    <action signal="RESTART">
      <syscommand>restart</syscommand>
    </action>
    <action signal="END">
      <syscommand>stop</syscommand>
    </action>
    <action signal="STOP">
      <gfxcommand hold="n">curtain</gfxcommand>
    </action>
  </agent>

  <agent name="Narrator">
    <action signal="NARRATE">
      <gfxcommand done="NARRATED" timeout="600">narrate</gfxcommand>
      <gfxcommand>bow</gfxcommand>
    </action>
    <action signal="HURRY">
      <gfxcommand done="NARRATED" timeout="0.2">hurry</gfxcommand>
    </action>
    <action signal="NARRATED" params="outcome">
      <gfxcommand hold="n">narrated {@outcome}</gfxcommand>
    </action>
  </agent>

  <agent name="Fish">
    <var name="linearVelocity" value="1000 0 0"/>
  </agent>
  <agent name="Head"/>
</show>

<!-- The show that the add-on is tested on. -->
<show name="Puppets">
  <agent name="Game">
    <var name="counted" value="[]"/>
    <action signal="SAY" params="text"><asl>%gfxcommand(text, hold=false);</asl></action>
    <action signal="ECHO" params="what"><gfxcommand hold="n">heard {= %json(what)}</gfxcommand></action>
    <action signal="COUNTED" params="number"><asl>counted = %append(counted, number);</asl></action>
    <action signal="TALLY"><gfxcommand hold="n">tally {= %json(counted)}</gfxcommand></action>
    <action signal="RESTART"><syscommand>restart</syscommand></action>
  </agent>

  <agent name="Narrator">
    <action signal="NARRATE">
      <gfxcommand done="NARRATED">slow story</gfxcommand>
      <gfxcommand>bow</gfxcommand>
    </action>
    <action signal="HURRY">
      <gfxcommand done="NARRATED" timeout="0.2">slow hurry</gfxcommand>
      <gfxcommand>curtain</gfxcommand>
    </action>
    <action signal="DO" params="text"><asl>%gfxcommand(text, done='NARRATED');</asl></action>
    <action signal="NARRATED" params="outcome"><gfxcommand hold="n">narrated {@outcome}</gfxcommand></action>
  </agent>

  <agent name="Toucher" template="y">
    <action signal="TOUCH" params="other"><gfxcommand hold="n">felt {@SELF} {@other}</gfxcommand></action>
    <action signal="UNTOUCH" params="other"><gfxcommand hold="n">lost {@SELF} {@other}</gfxcommand></action>
  </agent>

  <agent name="Puppet" like="Toucher" template="y">
    <var name="asset" value="fish"/>
    <init>
      <gfxcommand>system make {@SELF} as character</gfxcommand>
      <gfxcommand>{@SELF} set character {@asset}</gfxcommand>
      <gfxcommand>world add agent {@SELF}</gfxcommand>
      <gfxcommand hold="n">world show {@SELF}</gfxcommand>
    </init>
  </agent>
  <agent name="Minnow" like="Puppet">
    <var name="location" value="1000 2000 3000"/>
    <var name="orientation" value="90 -30 0"/>
  </agent>
  <agent name="Crate" like="Puppet">
    <var name="asset" value="nothing.glb"/>
    <var name="location" value="-3000 0 0"/>
  </agent>
  <agent name="Ball" like="Toucher"/>
</show>

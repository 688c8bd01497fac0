<agent name="Thief" template="y">
  <var name="room" value="yard"/>
  <action signal="GO" params="from, to">
    <gfxcommand hold="n">{@SELF} walk {@from} {@to}</gfxcommand>
    <wait time="1.5" key="step"/>
    <finish/>
  </action>
  <action signal="TAKE" params="tool"><gfxcommand hold="n">{@SELF} take {@tool}</gfxcommand></action>
  <action signal="FORCE" params="door"><gfxcommand hold="n">{@SELF} force {@door}</gfxcommand></action>
  <action signal="WORK"><gfxcommand hold="n">{@SELF} work {@room}</gfxcommand></action>
  <action signal="INTERRUPTED">
    <cancel key="step"/>
    <gfxcommand hold="n">{@SELF} freeze</gfxcommand>
  </action>
</agent>

<agent name="Ann" like="Thief"/>
<agent name="Bo" like="Thief"/>
<agent name="Cy" like="Thief"/>

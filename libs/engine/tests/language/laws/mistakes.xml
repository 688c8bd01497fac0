<agent name="Vase" group="glasses"><var name="broken" value="false"/><action signal="BREAK"/></agent>
<!-- error «2»: this must be from 0 to 1 -->
<causality surprise="2"/>
<!-- error «BUMP»: BUMP is built in, and needs no declaring -->
<event name="BUMP"/>
<!-- error «STOP»: STOP is the engine's own signal, and cannot be an event -->
<event name="STOP"/>
<!-- error «guard»: an event with a guard must say whom it happens to -->
<event name="CRACK"><guard>true</guard></event>
<event name="BREAK" to="glasses" params="force">
  <!-- error «borken»: no variable named borken | did you mean broken? -->
  <guard>not borken</guard>
</event>
<!-- error «Empty»: a context needs a <when> -->
<context name="Empty"/>
<context name="Smash">
  <!-- error «glases»: no group or agent named glases | did you mean glasses? -->
  <role name="target" of="glases"/>
  <!-- error «witness»: nothing says who plays witness -->
  <role name="witness"/>
  <!-- error «BUPM»: no event named BUPM | did you mean BUMP? -->
  <when event="BUPM" to="target"/>
  <!-- error «point»: TOUCH has no more arguments | it is TOUCH(other) -->
  <when event="TOUCH" to="target" args="missile, point"/>
  <!-- error «glasses»: no role or agent named glasses -->
  <when event="TOUCH" to="glasses"/>
  <!-- error «speed»: no variable named speed -->
  <guard>speed gt 1</guard>
  <!-- error «BREAK»: BREAK takes 1 argument, not 0 | it is BREAK(force) -->
  <then event="BREAK" to="target"/>
  <!-- warning «BRAEK»: no action takes the signal BRAEK | did you mean BREAK? -->
  <then event="BRAEK" to="target"/>
</context>
<!-- error «Smosh»: no context named Smosh | did you mean Smash? -->
<law name="lost" on="Smosh"/>
<law name="odd" on="Smash">
  <!-- error «victim»: Smash has no role named victim -->
  <swap role="victim"/>
  <!-- error «swap»: nothing says what else could play this role -->
  <swap role="missile"/>
  <!-- error «move»: a move needs exactly one destination -->
  <move role="target" from="point"/>
  <!-- error «undo»: no event has an opposite to be undone by -->
  <undo after="1"/>
  <!-- error «choice»: a choice needs an <option> -->
  <choice/>
  <!-- error «there»: there takes 0 roles, not 1 -->
  <use macro="there" args="target"/>
  <use macro="there"/>
</law>
<macro name="there"><use macro="back"/></macro>
<!-- error «there»: this macro uses itself: there → back → there -->
<macro name="back"><use macro="there"/></macro>
<!-- warning «macro»: no law uses the macro spare, so its steps are not checked -->
<macro name="spare"/>
<agent name="Switch">
  <!-- error «od»: no law named od | did you mean odd? -->
  <init><enact law="od"/></init>
</agent>

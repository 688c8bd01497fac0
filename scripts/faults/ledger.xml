<!-- Writes down each input that it gets, so that one that is lost or doubled shows. -->
<show name="Ledger" rate="100">
  <client name="ann" kind="gfx" required="y"/>
  <client name="bob" kind="gfx" required="y"/>
  <client name="cat" kind="gfx" required="y"/>

  <agent name="Clerk">
    <var name="lines" value="0"/>
    <action signal="NOTE" params="sender, number">
      <asl>lines++;</asl>
      <gfxcommand hold="n">{@lines} note {@sender} {@number}</gfxcommand>
    </action>
    <!-- Lines that no input causes, and that only the same random numbers can give again. -->
    <trigger time="0.07" repeat="y">
      <asl>lines++;</asl>
      <gfxcommand hold="n">{@lines} dice {= %random()}</gfxcommand>
    </trigger>
  </agent>

  <!-- Gives clients that misbehave something to choke on, and somewhere to shout. -->
  <agent name="Porter">
    <var name="shouts" value="0"/>
    <action signal="LOAD" params="cargo">
      <command kind="bulk" hold="n">{@cargo}</command>
    </action>
    <action signal="SHOUT">
      <asl>shouts++;</asl>
    </action>
  </agent>
</show>

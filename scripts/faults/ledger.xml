<show name="Ledger" rate="100">
  <include file="clerk.xml"/>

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

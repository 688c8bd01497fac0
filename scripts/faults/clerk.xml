<!-- Writes down each input that it gets, so that one that is lost or doubled shows. -->
<client name="ann" kind="ledger" required="y"/>
<client name="bob" kind="ledger" required="y"/>
<client name="cat" kind="ledger" required="y"/>

<agent name="Clerk">
  <var name="lines" value="0"/>
  <action signal="NOTE" params="sender, number">
    <asl>lines++;</asl>
    <command kind="ledger" hold="n">{@lines} note {@sender} {@number}</command>
  </action>
  <!-- Lines that no input causes, and that only the same random numbers can give again. -->
  <trigger time="0.07" repeat="y">
    <asl>lines++;</asl>
    <command kind="ledger" hold="n">{@lines} dice {= %random()}</command>
  </trigger>
</agent>

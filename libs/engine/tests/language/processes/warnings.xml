<include library="fluid-flow"/>
<!-- warning «Jug»: Jug has capcity but no capacity, so processes use the default | did you mean capacity? -->
<agent name="Jug" group="containers">
  <var name="amount" value="1"/>
  <var name="capcity" value="2"/>
</agent>
<agent name="Glass"/>
<!-- warning «Pipe»: Pipe.from is Jgu, which is no agent | did you mean Jug? -->
<!-- warning «Pipe»: Pipe.to is Glass, which is not in the group that fluid-flow looks in -->
<agent name="Pipe" group="pipes">
  <var name="from" value="Jgu"/>
  <var name="to" value="Glass"/>
</agent>
<!-- warning «process»: a precondition of leak reads Jug.amount, which processes change -->
<process name="leak">
  <individual name="jug" of="Jug"/>
  <precondition>jug.amount gt 0</precondition>
  <influence>jug.amount -= 1</influence>
</process>

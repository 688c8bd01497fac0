<!-- error «fluid-flo»: the library has no fluid-flo | did you mean fluid-flow? -->
<include library="fluid-flo"/>
<!-- error «include»: <include> needs either file="…" or library="…" -->
<include/>
<agent name="Jug" group="jugs">
  <var name="amount" value="1"/>
  <var name="level" value="0"/>
  <var name="label" value="milk"/>
  <!-- error «leek»: no process named leek | did you mean leak? -->
  <action signal="PLUG"><disable process="leek"/></action>
</agent>
<process name="leak">
  <individual name="jug" of="jugs"/>
  <!-- error «cup»: cup is not bound in leak -->
  <individual name="saucer" of="jugs" named="cup.label"/>
  <!-- error «jugz»: no agent or group named jugz -->
  <individual name="other" of="jugz"/>
  <!-- error «jug.amount»: Jug.amount is a number, but leak needs a bool -->
  <precondition>jug.amount</precondition>
  <!-- error «glass»: glass is not bound in leak -->
  <condition>glass.amount gt 0</condition>
  <!-- error «jug.amount gt 0 or jug.level gt 0»: a condition compares numbers with lt, le, gt, ge or eq -->
  <condition>jug.amount gt 0 or jug.level gt 0</condition>
  <!-- error «%random»: a process cannot use %random -->
  <relation>flow = %random()</relation>
  <!-- error «flwo»: flwo is not bound in leak | did you mean flow? -->
  <influence>jug.amount -= flwo</influence>
  <!-- error «jug.amont»: Jug has no variable named amont, which leak needs | did you mean amount? -->
  <influence>jug.amont -= 1</influence>
  <!-- error «jug.amount = 1»: an influence adds or takes away, with += or -= -->
  <influence>jug.amount = 1</influence>
  <!-- error «influence»: <influence> takes a quantity, then =, += or -=, and a value -->
  <influence>jug.amount *= 2</influence>
</process>
<!-- error «view»: there is already a process named leak -->
<view name="leak"><individual name="jug" of="jugs"/></view>
<!-- error «process»: nobody needs an <individual> -->
<!-- error «process»: nobody is instant, so it needs a <condition> that ends it -->
<process name="nobody" instant="y"/>
<!-- error «landmark»: this <landmark> needs of="…" -->
<landmark name="full" variable="amount" at="1"/>

<include library="fluid-flow"/>
<agent name="Jug" group="containers">
  <var name="amount" value="1"/>
  <var name="a" value="0"/>
  <var name="b" value="0"/>
</agent>
<!-- error «Sieve»: Sieve has no variable named amount, which fluid-flow needs -->
<agent name="Sieve" group="containers"/>
<process name="swell">
  <individual name="jug" of="Jug"/>
  <!-- error «jug.level += 1»: Jug.level is influenced both directly and indirectly -->
  <influence>jug.level += 1</influence>
  <!-- error «y + 1»: a loop of proportionalities: x -> y -> x -->
  <relation>x = y + 1</relation>
  <relation>y = x / 2</relation>
</process>
<view name="circle">
  <individual name="jug" of="Jug"/>
  <!-- error «jug.a = jug.b * 2»: a loop of proportionalities: Jug.a -> Jug.b -> Jug.a -->
  <relation>jug.a = jug.b * 2</relation>
  <relation>jug.b += jug.a</relation>
</view>

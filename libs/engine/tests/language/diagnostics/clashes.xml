<client name="dome"/>
<!-- error «dome»: there is already a client named dome -->
<client name="dome"/>
<region name="reef" center="0 0 0" radius="1"/>
<!-- error «reef»: there is already a region named reef -->
<region name="reef" center="0 0 0" radius="1"/>
<function name="f"/>
<!-- error «f»: there is already a function named f -->
<!-- error «a»: there is already a parameter named a -->
<function name="f" params="a, a"/>
<agent name="Zo&#233;"/>
<!-- error «Zoe&#769;»: there is already an agent named Zoé -->
<agent name="Zoe&#769;"/>
<agent name="Fish" count="3"/>
<!-- error «Fish2»: there is already an agent named Fish2 -->
<agent name="Fish2"/>
<!-- error «Crab»: there is already an agent named Crab -->
<agent name="Crab" group="shore Crab">
  <var name="n" value="1"/>
  <!-- error «n»: there is already a variable named n -->
  <var name="n" value="2"/>
  <state name="s"/>
  <!-- error «s»: there is already a state named s -->
  <state name="s"/>
  <reflex id="x"/>
  <!-- error «x»: two behaviours have the id x -->
  <!-- error «top»: there is already a label named top -->
  <reflex id="x"><asl>top: n++; top: n--;</asl></reflex>
</agent>

<!-- run ticks=20 -->
<show rate="10">
  <lines file="lines.csv"/>
  <agent name="Guest" count="2">
    <listener language="{= INDEX eq 1 ? 'fr' : 'de'}" subtitles="{@tablet}" speech="ear{@INDEX}"/>
    <var name="tablet" value=""/>
  </agent>
  <agent name="Guide">
    <action signal="START">
      <say line="hello" args="'{{2} chalk'" to="Guest{= 1 + 1}"/>
      <say line="hello" args="'you'" to="{= [Guest1]}"/>
      <say line="hello" args="'all'" to="Guest"/>
      <say line="hello" args="1" to="Guide"/>
    </action>
    <trigger time="1"><say line="hello"/></trigger>
  </agent>
</show>
<!-- expect
0 Guide error «say line="hello" args="1"»: no agent with a <listener> named Guide
{"tick":0,"agent":"Guide","kind":"aud","to":"ear2","hold":false,"text":"Guide say \"Hallo, {2} chalk\" language de","words":["Guide","say","Hallo, {2} chalk","language","de"]}
{"tick":0,"agent":"Guide","kind":"aud","to":"ear1","hold":false,"text":"Guide say \"Hello, you\" language en","words":["Guide","say","Hello, you","language","en"]}
10 Guide error «say line="hello"/»: the line hello has {1}, and is given no value for it
15 Guide aud Guide say "Hello, all" language en
15 Guide aud Guide say "Hallo, all" language de
-->
==> lines.csv
key,en,de
hello,"Hello, {1}","Hallo, {1}"

<agent name="A">
  <reflex><guard>TICK eq 2</guard><syscommand>log reflex</syscommand></reflex>
  <trigger time="2 * DT"><syscommand>log trigger</syscommand></trigger>
  <action signal="START">
    <communique to="A" signal="PING" after="2 * DT"/>
    <wait time="DT"/>
    <become state="new"/>
    <wait time="DT"/>
    <syscommand>log wait</syscommand>
  </action>
  <action signal="PING"><syscommand>log signal</syscommand></action>
  <state name="old"><exit><syscommand>log exit</syscommand></exit></state>
  <state name="new"><enter><syscommand>log enter</syscommand></enter></state>
</agent>
<!-- expect
2 A log exit
2 A log enter
2 A log signal
2 A log wait
2 A log trigger
2 A log reflex
-->

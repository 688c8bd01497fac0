<show rate="1">
  <function name="later" params="what">%send(SELF, 'SAY', what, after=3);</function>
  <agent name="A">
    <action signal="SAY" params="what"><asl>%log(what);</asl></action>
    <action signal="START"><asl>later('agent communique'); %wait(3); %log('agent wait');</asl></action>
    <state name="one">
      <enter><asl>later('never'); %wait(3); %log('never');</asl></enter>
      <trigger time="1">
        <become state="two"/>
        <communique to="A" signal="SAY" args="'undelayed'"/>
        <communique to="A" signal="SAY" args="'never'" after="1"/>
        <wait time="1"/>
        <syscommand>log never</syscommand>
      </trigger>
      <exit><wait time="3"/><syscommand>log exit wait</syscommand></exit>
    </state>
    <state name="two"><enter><become state="three"/></enter></state>
    <state name="three"/>
  </agent>
</show>
<!-- expect
2 A log undelayed
3 A log agent communique
3 A log agent wait
5 A log exit wait
-->

<tests>
  <test name="choices lead on, and are offered while their conditions hold">
    <send to="Ghost" signal="TALK"/>
    <expect command="hud panel *Ghost*Who's there?*" within="0"/>
    <expect command='hud button "Run" CHOICE_3' within="0"/>
    <send to="Ghost" signal="CHOICE_1"/>
    <expect command='hud button "Run" off' within="0"/>
    <expect command="*librarian*"/>
    <never command="*Who are you*"/>
    <expect command='hud button "Give me the key" CHOICE_1' after="3" within="3"/>
    <send to="Ghost" signal="CHOOSE" args="1"/>
    <expect command='hud button "Thank you" CHOICE_1'/>
    <send to="Ghost" signal="CHOOSE" args="1"/>
    <expect signal="HUSH"/>
    <expect signal="TALKED" args="'bye'" after="2" within="2"/>
  </test>

  <test name="a choice that is not on offer, a second press and a second start do nothing">
    <send to="Ghost" signal="CHOOSE" args="1"/>
    <send to="Ghost" signal="TALK"/>
    <wait time="1"/>
    <never command="hud *">
      <send to="Ghost" signal="TALK"/>
      <send to="Ghost" signal="CHOOSE" args="4"/>
      <send to="Ghost" signal="CHOOSE" args="1.5"/>
      <send to="Ghost" signal="CHOOSE" args="'what'"/>
    </never>
    <send to="Ghost" signal="CHOOSE" args="1"/>
    <send to="Ghost" signal="CHOOSE" args="2"/>
    <never signal="GIVE" for="2"/>
  </test>

  <test name="it ends at a last choice, when nobody answers, and when it is told to">
    <send to="Ghost" signal="TALK"/>
    <send to="Ghost" signal="CHOOSE" args="3"/>
    <expect signal="TALKED" args="'hello'"/>
    <send to="Ghost" signal="TALK"/>
    <expect command="hud panel off" after="30" within="30"/>
    <send to="Ghost" signal="TALK"/>
    <send to="Ghost" signal="HANG_UP"/>
    <expect that="Ghost.node eq '' and Ghost.offered eq []" within="0"/>
  </test>
</tests>

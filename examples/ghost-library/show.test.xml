<tests>
  <test name="a guest who has read the ledger can release the ghost">
    <expect command="hud text *library is open*"/>
    <send to="Room" signal="TOUCH"/>
    <expect command="house fade 20% 4s"/>
    <expect command="hud panel *We are closed*" after="4"/>
    <expect command="hud button *look around* CHOICE_2" within="0"/>
    <send to="Ghost" signal="CHOICE_2"/>
    <send to="Guest" signal="WALK" args="2000, 1800"/>
    <expect command="hud panel *ledger*1911*" within="4"/>
    <send to="Guest" signal="WALK" args="0, 0"/>
    <wait time="3"/>
    <send to="Ghost" signal="TALK"/>
    <expect command="hud button *atlas* CHOICE_2" within="0"/>
    <send to="Ghost" signal="CHOICE_2"/>
    <expect command="candle fade 0% 3s"/>
    <expect command="house fade 80% 6s" after="3" within="3"/>
  </test>

  <test name="a room that is left alone is made ready for the next guest">
    <send to="Room" signal="TOUCH"/>
    <expect command="hud panel *We are closed*" within="5"/>
    <expect command="hud panel off" after="40" within="40"/>
    <expect command="hud text *library is open*" after="40"/>
    <expect command="house fade 100% 2s"/>
    <expect that="Ghost.heard eq []"/>
  </test>
</tests>

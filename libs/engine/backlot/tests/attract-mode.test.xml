<tests>
  <test name="slides go round until somebody comes">
    <expect command='hud text "Touch me"'/>
    <expect command="hud image fish.png" after="3" within="3"/>
    <expect command='hud text "Touch me"' after="2" within="2"/>
    <send to="Lure" signal="TOUCH"/>
    <expect signal="AWAKE" to="Lure"/>
    <never command="hud *" for="19"/>
    <expect signal="ATTRACT" to="Lure" within="2"/>
  </test>

  <test name="whatever a visitor does puts it off">
    <send to="Lure" signal="TOUCH"/>
    <wait time="15"/>
    <send to="Lure" signal="WAVE"/>
    <expect command="hud text *" after="20" within="20.1"/>
  </test>

  <test name="the idle time begins when the film has ended">
    <send to="Lure" signal="TOUCH"/>
    <set agent="Lure" variable="isFilmOn" value="true"/>
    <never command="hud *" for="100"/>
    <set agent="Lure" variable="isFilmOn" value="false"/>
    <expect command="hud text *" after="20" within="20.1"/>
  </test>

  <test name="one can begin active, and have no slides">
    <expect signal="ATTRACT" to="Game" after="5" within="5.4"/>
  </test>
</tests>

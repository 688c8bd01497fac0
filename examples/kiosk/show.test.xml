<tests>
  <test name="a boot at 13:00 opens at once" start="2027-06-01T13:00">
    <never command="projector off"/>
    <expect command="projector on"/>
    <expect command="hud text *Touch to begin*"/>
  </test>

  <test name="a boot at 03:00 stays dark until 10:00" start="2027-06-01T03:00">
    <expect command="projector off"/>
    <send to="Guide" signal="TOUCH"/>
    <expect command="projector on" after="25199" within="25201"/>
    <expect that="NOW.time eq '10:00' and Guide.visits eq 0" within="0"/>
  </test>

  <!-- The clocks go forward on 28 March, and back on 31 October. -->
  <test name="a year has one opening a day, on time" start="2027-01-01T00:00">
    <expect command="projector off"/>
    <repeat times="365">
      <expect command="projector on" within="86400"/>
      <expect that="NOW.time eq '10:00'" within="0"/>
      <expect command="projector off" after="28800" within="28800"/>
    </repeat>
    <expect that="NOW.date eq '2027-12-31'" within="0"/>
  </test>

  <test name="each touch puts off the end of a visit" start="2027-06-01T13:00">
    <expect command="hud text *Touch to begin*"/>
    <send to="Guide" signal="TOUCH"/>
    <wait time="30"/>
    <send to="Guide" signal="TOUCH"/>
    <expect command="hud text *Touch to begin*" after="45"/>
  </test>

  <test name="the idle timer does not cut a narration short" start="2027-06-01T13:00">
    <answer command="Guide say *" after="65"/>
    <expect command="hud text *Touch to begin*"/>
    <send to="Guide" signal="TOUCH"/>
    <expect command="hud text *Choose*"/>
    <send to="Guide" signal="CHOOSE" args="'chalk'"/>
    <expect command="Guide say *Chalk is made*"/>
    <expect command="hud text *Choose*" after="65"/>
    <expect command="hud text *Touch to begin*" after="45"/>
  </test>

  <test name="a second story replaces the first, and is not cut short by its end" start="2027-06-01T13:00">
    <answer command="Guide say *" after="65"/>
    <expect command="hud text *Touch to begin*"/>
    <send to="Guide" signal="TOUCH"/>
    <expect command="hud text *Choose*"/>
    <send to="Guide" signal="CHOOSE" args="'chalk'"/>
    <wait time="30"/>
    <send to="Guide" signal="CHOOSE" args="'mosasaurs'"/>
    <expect command="Guide say *Mosasaurs were*"/>
    <expect command="hud text *Choose*" after="65"/>
  </test>

  <test name="a story whose speech fails is still there to be read, and one that does not exist is ignored" start="2027-06-01T13:00">
    <answer command="Guide say *" after="1" outcome="failed"/>
    <expect command="hud text *Touch to begin*"/>
    <send to="Guide" signal="TOUCH"/>
    <expect command="hud text *Choose*"/>
    <send to="Guide" signal="CHOOSE" args="'dragons'"/>
    <never command="Guide say *" for="1"/>
    <send to="Guide" signal="CHOOSE" args="'chalk'"/>
    <expect command="hud text *Choose*" after="15" within="20"/>
  </test>

  <test name="closing waits for the last narration" start="2027-06-01T17:59">
    <answer command="Guide say *" after="65"/>
    <expect command="hud text *Touch to begin*"/>
    <send to="Guide" signal="TOUCH"/>
    <expect command="hud text *Choose*"/>
    <send to="Guide" signal="CHOOSE" args="'chalk'"/>
    <expect command="projector off" after="65"/>
    <expect that="Guide.STATE eq 'asleep'"/>
  </test>

  <test name="it speaks German until the visit ends" start="2027-06-01T13:00">
    <expect command="hud text *Touch to begin*"/>
    <send to="Guide" signal="TOUCH"/>
    <expect command="hud text *Choose*"/>
    <send to="Guide" signal="LANGUAGE" args="'de'"/>
    <expect command="hud text *Wählen Sie*"/>
    <expect command="kiosk topic chalk Kreide"/>
    <send to="Guide" signal="CHOOSE" args="'chalk'"/>
    <expect command="hud text *Geschichte: Kreide*"/>
    <expect command="hud subtitle *Kreide besteht*"/>
    <expect command="Guide say *Kreide besteht* language de"/>
    <expect command="hud text *Touch to begin*" after="45" within="70"/>
  </test>

  <test name="a story begins again in a new language, and not in one that it lacks" start="2027-06-01T13:00">
    <expect command="hud text *Touch to begin*"/>
    <send to="Guide" signal="TOUCH"/>
    <expect command="hud text *Choose*"/>
    <send to="Guide" signal="CHOOSE" args="'chalk'"/>
    <wait time="1"/>
    <send to="Guide" signal="LANGUAGE" args="'fr'"/>
    <never command="Guide say *" for="1"/>
    <send to="Guide" signal="LANGUAGE" args="'de'"/>
    <expect command="Guide say *Kreide besteht* language de"/>
  </test>

  <test name="visits are counted once each, and outlast a restart" start="2027-06-01T13:00">
    <expect command="hud text *Touch to begin*"/>
    <together>
      <send to="Guide" signal="TOUCH"/>
      <send to="Guide" signal="TOUCH"/>
    </together>
    <expect record="visits 1"/>
    <wait time="5"/>
    <send to="Guide" signal="TOUCH"/>
    <never record="visits *" for="60"/>
    <restart/>
    <expect command="hud text *Touch to begin*" within="2"/>
    <send to="Guide" signal="TOUCH"/>
    <expect record="visits 2"/>
  </test>
</tests>

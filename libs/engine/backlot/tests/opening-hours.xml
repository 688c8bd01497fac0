<show rate="1" timezone="Europe/Berlin">
  <agent name="Museum">
    <var name="isFilmOn" value="false"/>
    <use part="opening-hours" opens="9:30" closes="18:00" days="[2, 3, 4, 5, 6, 7]" holidays="['12-25', '2027-06-03']" busy="isFilmOn">
      <day weekday="6" opens="10:00" closes="12:00"/>
      <day weekday="6" opens="20:00" closes="02:00"/>
    </use>
    <state name="open"><enter><sfxcommand>lights on</sfxcommand></enter></state>
    <state name="closed"><enter><sfxcommand>lights off</sfxcommand></enter></state>
  </agent>
</show>

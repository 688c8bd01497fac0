<!-- error «0»: rate must be from 0.001 to 1000 -->
<!-- error «lots»: expected a number, found "lots" -->
<!-- error «Europe/Berlim»: no time zone named Europe/Berlim | did you mean Europe/Berlin? -->
<show rate="0" budget="lots" timezone="Europe/Berlim">
  <!-- error «later»: expected live or restart, found "later" -->
  <!-- error «maybe»: expected y or n, found "maybe" -->
  <client name="dome" join="later" required="maybe"/>
  <!-- error «2.5»: count must be a whole number -->
  <agent name="A" count="2.5">
    <!-- error «0,5»: 0,5 is not a number | a number has a point before its fraction, as in 0.5, and no commas -->
    <trigger time="0,5"/>
    <!-- error «2s»: 2s is not a number | numbers have no units: times are seconds, and lengths mm -->
    <trigger time="2s"/>
    <!-- error «-1»: a time must be from 0 to 10000000000 seconds -->
    <trigger time="-1"/>
    <!-- error «time»: expected a value here -->
    <trigger time=""/>
    <reflex>
      <!-- error «1,5»: 1,5 is not a number -->
      <wait time="1,5"/>
      <!-- error «-2»: a time must be from 0 to 10000000000 seconds -->
      <sfxcommand expires="-2">fog</sfxcommand>
      <!-- error «no way»: expected y or n, found "no way" -->
      <gfxcommand hold="no way">go</gfxcommand>
    </reflex>
  </agent>
  <!-- error «SYSTEM»: there is exactly one SYSTEM, so it takes no count or template -->
  <agent name="SYSTEM" count="2"/>
</show>

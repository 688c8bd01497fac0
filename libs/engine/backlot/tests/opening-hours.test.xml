<tests>
  <test name="a boot by day opens at once" start="2027-06-01T13:00">
    <never command="lights off"/>
    <expect signal="OPEN" within="2"/>
  </test>

  <test name="Saturday has a break and a late night, on which the clocks change; Monday is shut" start="2027-03-27T03:00">
    <expect signal="CLOSE" within="2"/>
    <expect command="lights on" within="200000"/>
    <expect that="NOW.date eq '2027-03-27' and NOW.time eq '10:00'" within="0"/>
    <expect command="lights off" within="200000"/>
    <expect that="NOW.date eq '2027-03-27' and NOW.time eq '12:00'" within="0"/>
    <expect command="lights on" within="200000"/>
    <expect that="NOW.date eq '2027-03-27' and NOW.time eq '20:00'" within="0"/>
    <expect command="lights off" within="200000"/>
    <expect that="NOW.date eq '2027-03-28' and NOW.time eq '03:00'" within="0"/>
    <expect command="lights on" within="200000"/>
    <expect that="NOW.date eq '2027-03-28' and NOW.time eq '09:30'" within="0"/>
    <expect command="lights off" within="200000"/>
    <expect that="NOW.date eq '2027-03-28' and NOW.time eq '18:00'" within="0"/>
    <expect command="lights on" within="200000"/>
    <expect that="NOW.date eq '2027-03-30' and NOW.time eq '09:30'" within="0"/>
  </test>

  <test name="a holiday is shut" start="2027-06-03T01:00">
    <expect command="lights on" within="200000"/>
    <expect that="NOW.date eq '2027-06-04' and NOW.time eq '09:30'" within="0"/>
  </test>

  <test name="so is one that comes every year" start="2030-12-25T12:00">
    <expect command="lights on" within="200000"/>
    <expect that="NOW.date eq '2030-12-26' and NOW.time eq '09:30'" within="0"/>
  </test>

  <test name="closing waits for the film" start="2027-06-01T17:59">
    <set agent="Museum" variable="isFilmOn" value="true"/>
    <never command="lights off" for="600"/>
    <set agent="Museum" variable="isFilmOn" value="false"/>
    <expect command="lights off"/>
  </test>
</tests>

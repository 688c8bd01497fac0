<show rate="0.1" timezone="Europe/Berlin">
  <agent name="A">
    <trigger time="60" repeat="y">
      <syscommand>log {@NOW.date} {@NOW.time} {= [NOW.year, NOW.month, NOW.day, NOW.weekday, NOW.hour, NOW.minute]}</syscommand>
    </trigger>
  </agent>
</show>
<!-- run ticks=13 start=2027-03-28T01:58 -->
<!-- expect
6 A log 2027-03-28 01:59 [2027, 3, 28, 7, 1, 59]
12 A log 2027-03-28 03:00 [2027, 3, 28, 7, 3, 0]
-->

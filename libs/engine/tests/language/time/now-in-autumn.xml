<show rate="0.01" timezone="America/New_York">
  <agent name="A">
    <reflex edge="y">
      <guard>NOW.minute ge 30</guard>
      <syscommand>log {@NOW.time}</syscommand>
    </reflex>
  </agent>
</show>
<!-- run ticks=130 start=2027-11-07T00:00 -->
<!-- expect
18 A log 00:30
54 A log 01:30
90 A log 01:30
126 A log 02:30
-->

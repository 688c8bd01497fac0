<show rate="1">
  <agent name="A">
    <reflex edge="y">
      <case><guard>NOW.weekday eq 7</guard><syscommand>log Sunday {@NOW.date}</syscommand></case>
      <case><guard>NOW.weekday eq 1</guard><syscommand>log Monday {@NOW.date}</syscommand></case>
    </reflex>
  </agent>
</show>
<!-- run ticks=100 start=2028-12-31T23:59 -->
<!-- expect
0 A log Sunday 2028-12-31
60 A log Monday 2029-01-01
-->

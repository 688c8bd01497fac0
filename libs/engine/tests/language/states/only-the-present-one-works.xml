<show rate="1">
  <agent name="A">
    <state name="calm">
      <enter><syscommand>log enter {@STATE}</syscommand></enter>
      <action signal="POKE"><become state="cross"/><syscommand>log poked while {@STATE}</syscommand></action>
      <exit><syscommand>log exit {@STATE}</syscommand></exit>
    </state>
    <state name="cross">
      <enter><syscommand>log enter {@STATE}</syscommand></enter>
      <action signal="POKE"><syscommand>log bites</syscommand></action>
      <reflex><syscommand>log growls</syscommand></reflex>
    </state>
  </agent>
  <agent name="B"><reflex edge="y"><guard>A.STATE eq 'cross'</guard><syscommand>log runs</syscommand></reflex></agent>
</show>
<!-- run ticks=4 -->
<!-- input
{"tick":2,"to":"A","signal":"POKE"}
{"tick":2,"to":"A","signal":"POKE"}
{"tick":3,"to":"A","signal":"POKE"}
-->
<!-- expect
0 A log enter calm
2 A log poked while calm
2 A log poked while calm
3 A log exit calm
3 A log enter cross
3 A log bites
3 A log growls
3 B log runs
-->

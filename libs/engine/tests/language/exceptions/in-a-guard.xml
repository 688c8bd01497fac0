<agent name="A">
  <action signal="START">
    <case><guard>[1][1] eq 1</guard><syscommand>log never</syscommand></case>
    <case else="y"><syscommand>log else</syscommand></case>
    <case><guard>true</guard><syscommand>log third</syscommand></case>
  </action>
</agent>
<!-- expect
0 A error «[1][1]»: index 1 is out of range: the items are 0 to 0
0 A log else
0 A log third
-->

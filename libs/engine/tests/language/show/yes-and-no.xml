<show rate="1">
  <agent name="A">
    <trigger time="1" repeat="y"><syscommand>log y</syscommand></trigger>
    <trigger time="1" repeat="Yes"><syscommand>log yes</syscommand></trigger>
    <trigger time="1" repeat="TRUE"><syscommand>log true</syscommand></trigger>
    <trigger time="1" repeat="1"><syscommand>log 1</syscommand></trigger>
    <trigger time="0" repeat="N"><syscommand>log n</syscommand></trigger>
    <trigger time="0" repeat="no"><syscommand>log no</syscommand></trigger>
    <trigger time="0" repeat="False"><syscommand>log false</syscommand></trigger>
    <trigger time="0" repeat="0"><syscommand>log 0</syscommand></trigger>
  </agent>
</show>
<!-- run ticks=3 -->
<!-- expect
0 A log n
0 A log no
0 A log false
0 A log 0
1 A log y
1 A log yes
1 A log true
1 A log 1
2 A log y
2 A log yes
2 A log true
2 A log 1
-->

<agent name="A">
  <var name="v1" value="-12.50"/>
  <var name="v2" value="true"/>
  <var name="v3" value="1 -2 3.5"/>
  <var name="v4" value="[1, 'a', [false], -2]"/>
  <var name="v5" value="0451"/>
  <var name="v6" value="1,000"/>
  <var name="v7" value="1 2"/>
  <var name="v8" value=""/>
  <var name="v9" value="1e3"/>
  <var name="v10" value="[sic]"/>
  <var name="v11" value="yes"/>
  <var name="v12" value="{@v1}"/>
  <init>
    <asl>for (var i = 1; i le 12; i++) %log('{= %type({@v{@i}})} ({@v{@i}})');</asl>
  </init>
</agent>
<!-- expect
0 A log number (-12.5)
0 A log bool (true)
0 A log vector (1 -2 3.5)
0 A log list ([1, 'a', [false], -2])
0 A log text (0451)
0 A log text (1,000)
0 A log text (1 2)
0 A log text ()
0 A log text (1e3)
0 A log text ([sic])
0 A log text (yes)
0 A log text ({@v1})
-->

<show rate="1">
  <agent name="A">
    <var name="n" value="0"/>
    <var name="runs" value="0" persist="y"/>
    <init><gfxcommand>make {@n} {@runs} {@TICK} {@CLOCK} {= %members('*')}</gfxcommand></init>
    <action signal="START">
      <guard>runs eq 0</guard>
      <asl>n++; runs++;</asl>
      <syscommand>destroy B</syscommand>
      <syscommand>spawn B as C</syscommand>
      <syscommand>restart</syscommand>
      <wait time="7"/>
      <syscommand>log never</syscommand>
    </action>
    <action signal="STOP"><syscommand>log stop</syscommand></action>
    <trigger time="5"><communique to="A" signal="LATE"/></trigger>
    <action signal="LATE"><syscommand>log late at {@TICK}</syscommand></action>
  </agent>
  <agent name="B"/>
</show>
<!-- run ticks=14 -->
<!-- expect
0 A gfx make 0 0 0 0 ['A', 'B', 'SYSTEM']
1 A log stop
6 A gfx make 0 1 0 0 ['A', 'B', 'SYSTEM']
12 A log late at 6
-->

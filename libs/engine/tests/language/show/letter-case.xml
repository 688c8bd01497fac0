<SHOW Rate="10">
  <Agent NAME="a">
    <VAR Name="n" VALUE="1" Type="Number"/>
    <Var name="N" value="2"/>
    <Trigger TIME="0.4" Repeat="YES"><SysCommand>log {@n} {@N}</syscommand></Trigger>
    <action signal="go"><syscommand>log small</syscommand></action>
    <action signal="GO"><syscommand>log capital</syscommand></action>
  </Agent>
  <agent name="A">
    <init><communique to="a" signal="GO"/></init>
  </agent>
</SHOW>
<!-- expect
1 a log capital
4 a log 1 2
8 a log 1 2
-->

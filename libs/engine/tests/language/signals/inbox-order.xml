<region name="zone" center="100 0 0" radius="1"/>
<agent name="Early"><trigger time="DT"><communique to="SYSTEM" signal="SAY" args="'early'"/></trigger></agent>
<agent name="SYSTEM">
  <trigger time="DT">
    <gfxcommand done="SAY">wave</gfxcommand>
    <communique to="SYSTEM" signal="SAY" args="'own 1'"/>
    <communique to="SYSTEM" signal="SAY" args="'own 2'"/>
    <result>location.x = 100</result>
    <syscommand>stop</syscommand>
    <asl>%log(1 / 0);</asl>
  </trigger>
  <action signal="SAY" params="what"><asl>%log(what);</asl></action>
  <action signal="ERROR"><syscommand>log error</syscommand></action>
  <action signal="ENTER"><syscommand>log region</syscommand></action>
  <action signal="STOP"><syscommand>log stop</syscommand></action>
</agent>
<agent name="Late"><init><communique to="SYSTEM" signal="SAY" args="'late'" after="2 * DT"/></init></agent>
<!-- input
{"tick":2,"signal":"SAY","args":["outside 1"]}
{"tick":2,"signal":"SAY","args":["outside 2"]}
-->
<!-- expect
1 SYSTEM gfx wave
1 SYSTEM error «1 / 0»: division by zero
2 SYSTEM log stop
2 SYSTEM log region
2 SYSTEM log error
2 SYSTEM log early
2 SYSTEM log own 1
2 SYSTEM log own 2
2 SYSTEM log late
2 SYSTEM log ok
2 SYSTEM log outside 1
2 SYSTEM log outside 2
-->

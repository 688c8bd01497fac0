<agent name="Part" template="y" group="parts">
  <function name="sound">return 'click';</function>
  <state name="off">
    <enter><asl>%log(sound());</asl></enter>
  </state>
</agent>
<agent name="Plain" like="Part"/>
<agent name="Bell" like="Part" template="y" group="loud">
  <function name="sound">return 'ring';</function>
  <state name="off"><enter><become state="on"/></enter></state>
  <state name="on"><enter><syscommand>log {= %members(parts)} {= %members(loud)}</syscommand></enter></state>
</agent>
<agent name="Gong" like="Bell"/>
<!-- expect
0 Plain log click
0 Gong log ring
1 Gong log ['Plain', 'Gong'] ['Gong']
-->

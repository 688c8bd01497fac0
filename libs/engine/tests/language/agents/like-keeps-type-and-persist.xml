<agent name="Lock" template="y">
  <var name="code" type="text" value="0"/>
  <var name="tries" value="0" persist="y"/>
  <action signal="START">
    <asl>tries++; %log('{= code + 1} {@tries}');</asl>
  </action>
</agent>
<agent name="Door" like="Lock" group="locks">
  <var name="code" value="12"/>
  <var name="tries" value="10"/>
</agent>
<agent name="Safe" like="Lock" group="locks">
  <var name="code" type="number" value="12"/>
  <var name="tries" value="10" persist="n"/>
  <action signal="AGAIN"><syscommand>reset locks</syscommand></action>
</agent>
<!-- input
{"tick":1,"to":"Safe","signal":"AGAIN"}
-->
<!-- expect
0 Door log 121 11
0 Safe log 13 11
2 Door log 121 12
2 Safe log 13 11
-->

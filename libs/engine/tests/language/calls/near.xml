<agent name="Fish" count="4">
  <init><asl>location.x = 500 - 100 * INDEX;</asl></init>
</agent>
<agent name="Crab" group="Fish"><var name="location" value="200 0 50"/></agent>
<agent name="Rock"><var name="location" value="200 0 0"/></agent>
<agent name="Probe" group="Fish">
  <var name="location" value="200 0 0"/>
  <action signal="LOOK">
    <asl>%log([%near(Fish, 100), %near(Fish, 0), %near('*', 10), %near(Fish, -1)]);</asl>
    <syscommand>destroy Fish3</syscommand>
  </action>
</agent>
<!-- input
{"tick":0,"to":"Probe","signal":"LOOK"}
{"tick":1,"to":"Probe","signal":"LOOK"}
{"tick":2,"to":"Probe","set":{"location":[400,0,0]}}
{"tick":2,"to":"Probe","signal":"LOOK"}
-->
<!-- expect
0 Probe log [['Crab'], [], ['Rock'], []]
1 Probe log [['Fish2', 'Fish4', 'Crab'], [], ['Rock'], []]
2 Probe log [['Fish1', 'Fish2'], ['Fish1'], ['Fish1'], []]
-->

<region name="spot" center="0 0 0" radius="100" margin="20"/>
<agent name="Visitor">
  <var name="location" value="110 0 0"/>
  <action signal="ENTER"><syscommand>log enter</syscommand></action>
  <action signal="LEAVE"><syscommand>log leave</syscommand></action>
</agent>
<agent name="Guard">
  <trigger time="4 * DT"><asl>%log([%inRegion(Visitor, spot), %inRegion(Visitor.location, spot)]);</asl></trigger>
</agent>
<!-- input
{"tick":1,"to":"Visitor","set":{"location":[100,0,0]}}
{"tick":2,"to":"Visitor","set":{"location":[110,0,0]}}
{"tick":3,"to":"Visitor","set":{"location":[99,0,0]}}
{"tick":4,"to":"Visitor","set":{"location":[120,0,0]}}
{"tick":5,"to":"Visitor","set":{"location":[121,0,0]}}
{"tick":6,"to":"Visitor","set":{"location":[101,0,0]}}
-->
<!-- expect
1 Visitor log enter
4 Guard log [true, false]
5 Visitor log leave
-->

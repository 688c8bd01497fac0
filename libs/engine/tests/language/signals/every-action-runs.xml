<agent name="A">
  <action signal="HI"><syscommand>log first</syscommand></action>
  <action signal="OTHER"><syscommand>log other</syscommand></action>
  <state name="here"><action signal="HI" params="a"><asl>a++; %log(a);</asl></action></state>
  <action signal="HI" params="a"><syscommand>log third {@a}</syscommand></action>
</agent>
<agent name="Deaf"/>
<!-- input
{"tick":1,"to":"*","signal":"HI","args":[1]}
{"tick":1,"to":"Deaf","signal":"OTHER"}
{"tick":1,"to":"A","signal":"UNHEARD"}
-->
<!-- expect
1 A log first
1 A log 2
1 A log third 1
-->

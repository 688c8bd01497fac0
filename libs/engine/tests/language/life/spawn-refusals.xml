<agent name="Fish" template="y"/>
<agent name="A">
  <action signal="MAKE" params="taken, bad, missing">
    <case><syscommand>spawn Fish as {@bad}</syscommand></case>
    <case><syscommand>spawn {@missing} as Bob</syscommand></case>
    <case><syscommand>spawn Fish as {@taken}</syscommand></case>
    <case><syscommand>spawn Fish as Twin</syscommand><syscommand>spawn  Fish as Twin</syscommand></case>
    <case><wait time="0"/><syscommand>log {= %members(Fish)}</syscommand></case>
  </action>
</agent>
<!-- input
{"tick":1,"to":"A","signal":"MAKE","args":["A","a.b","Crab"]}
-->
<!-- expect
1 A error «spawn Fish as {@bad}»: "a.b" is not a name: it has '.' in it
1 A error «spawn {@missing}»: no template named Crab
1 A error «spawn Fish as {@taken}»: there is already an agent or group named A
1 A error «spawn  Fish»: there is already an agent or group named Twin
2 A log ['Twin']
-->

<!-- A switch takes effect in the next tick, and a restart undoes it. -->
<show rate="1">
  <process name="growth" enabled="n">
    <individual name="plant" of="Fern"/>
    <individual name="lamp" of="Lamp" named="plant.lamps"/>
    <influence>plant.height += lamp.INDEX</influence>
  </process>
  <agent name="Lamp" count="3"/>
  <agent name="Fern">
    <var name="height" value="0"/>
    <var name="lamps" value="['Lamp3', 'Lamp1', 'Nobody']"/>
    <action signal="DAY"><enable process="growth"/></action>
    <action signal="NIGHT"><asl>%disable('growth');</asl></action>
    <action signal="TELL"><asl>%log('{@height} {= %activeProcesses()}');</asl></action>
  </agent>
</show>
<!-- run ticks=20 -->
<!-- input
{"tick":2,"to":"Fern","signal":"DAY"}
{"tick":5,"to":"Fern","signal":"TELL"}
{"tick":5,"to":"Fern","signal":"NIGHT"}
{"tick":8,"to":"Fern","signal":"TELL"}
{"tick":8,"to":"Fern","signal":"DAY"}
{"tick":9,"control":"restart"}
{"tick":19,"to":"Fern","signal":"TELL"}
-->
<!-- expect
5 Fern log 8 [['growth', 'Fern', 'Lamp1'], ['growth', 'Fern', 'Lamp3']]
8 Fern log 12 []
19 Fern log 0 []
-->

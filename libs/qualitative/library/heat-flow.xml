<!-- Heat flows through contacts, and across the air, from the hotter thing to the colder.
     Temperatures are °C, heat is kJ and power is kW. -->

<defaults of="thermal">
  <var name="heatCapacity" value="1"/>
  <var name="reach" value="0"/>
  <var name="radiance" value="1"/>
</defaults>
<defaults of="contacts">
  <var name="aligned" value="true"/>
  <var name="conductance" value="1"/>
</defaults>
<defaults of="heaters">
  <var name="on" value="true"/>
</defaults>

<process name="heat-flow">
  <individual name="path" of="contacts" starts="HEAT_FLOW_STARTED" stops="HEAT_FLOW_STOPPED"/>
  <individual name="source" of="thermal" named="path.from or path.to"/>
  <individual name="destination" of="thermal" named="path.from or path.to"/>
  <precondition>path.aligned</precondition>
  <condition>source.temperature gt destination.temperature</condition>
  <relation>flow = path.conductance * (source.temperature - destination.temperature)</relation>
  <influence>source.temperature -= flow / source.heatCapacity</influence>
  <influence>destination.temperature += flow / destination.heatCapacity</influence>
</process>

<process name="radiant-heat">
  <individual name="source" of="thermal"/>
  <individual name="destination" of="thermal" near="source" within="source.reach"/>
  <condition>source.temperature gt destination.temperature</condition>
  <relation>flow = source.radiance * (source.temperature - destination.temperature)</relation>
  <influence>source.temperature -= flow / source.heatCapacity</influence>
  <influence>destination.temperature += flow / destination.heatCapacity</influence>
</process>

<process name="heating">
  <individual name="heater" of="heaters"/>
  <individual name="thing" of="thermal" named="heater.to"/>
  <precondition>heater.on</precondition>
  <influence>thing.temperature += heater.power / thing.heatCapacity</influence>
</process>

<!-- A kettle stands against a jug of milk. Under the other law, heat flows from cold to hot. -->

<include library="heat-flow"/>

<agent name="Kettle" group="thermal">
  <var name="location" value="500 1000 3500"/>
  <var name="temperature" value="60"/>
  <var name="heatCapacity" value="6"/>
  <landmark name="singing" variable="temperature" at="65" rising="SINGS"/>
  <action signal="SINGS"><audcommand hold="n">{@SELF} play whistle.wav</audcommand></action>
</agent>

<agent name="Milk" group="thermal">
  <var name="location" value="700 1000 3500"/>
  <var name="temperature" value="20"/>
  <var name="heatCapacity" value="2"/>
  <landmark name="frost" variable="temperature" at="0" falling="FROSTS"/>
  <action signal="FROSTS"><gfxcommand hold="n">hud readout {@SELF} frosted</gfxcommand></action>
</agent>

<process name="heat-from-cold" enabled="n">
  <individual name="path" of="contacts"/>
  <individual name="cold" of="thermal" named="path.from or path.to"/>
  <individual name="hot" of="thermal" named="path.from or path.to"/>
  <precondition>path.aligned</precondition>
  <condition>hot.temperature gt cold.temperature</condition>
  <condition>cold.temperature gt -40</condition>
  <relation>flow = path.conductance * (hot.temperature - cold.temperature)</relation>
  <influence>cold.temperature -= flow / cold.heatCapacity</influence>
  <influence>hot.temperature += flow / hot.heatCapacity</influence>
</process>

<agent name="Stove" group="contacts">
  <var name="from" value="Kettle"/>
  <var name="to" value="Milk"/>
  <var name="conductance" value="0.3"/>
  <var name="aligned" value="false"/>
  <action signal="JOIN"><result>aligned = true</result></action>
  <action signal="HEAT_FLOW_STOPPED"><syscommand>log no more heat flows the usual way</syscommand></action>
  <action signal="BACKWARDS">
    <enable process="heat-from-cold"/>
    <disable process="heat-flow"/>
  </action>
  <action signal="ORDINARY">
    <disable process="heat-from-cold"/>
    <enable process="heat-flow"/>
  </action>
</agent>

<!-- Fuel that is hot enough and has air burns, and heats itself. The defaults are wood's, in kg. -->

<include library="heat-flow"/>

<defaults of="fuels">
  <var name="heatCapacity" value="1"/>
  <var name="hasAir" value="true"/>
  <var name="ignitionPoint" value="300"/>
  <var name="burnRate" value="0.001"/>
  <var name="heatOfCombustion" value="16000"/>
  <var name="burnt" value="0"/>
</defaults>

<process name="burning">
  <individual name="thing" of="fuels" starts="BURNING_STARTED" stops="BURNING_STOPPED"/>
  <precondition>thing.hasAir</precondition>
  <condition>thing.temperature ge thing.ignitionPoint</condition>
  <condition>thing.fuel gt 0</condition>
  <influence>thing.fuel -= thing.burnRate</influence>
  <influence>thing.burnt += thing.burnRate</influence>
  <influence>thing.temperature += thing.burnRate * thing.heatOfCombustion / thing.heatCapacity</influence>
</process>

<landmark name="burnt-out" of="fuels" variable="fuel" at="0" falling="BURNT_OUT"/>

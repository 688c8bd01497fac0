<!-- A liquid holds at its freezing point while it turns to ice, and ice while it melts.
     The defaults are water's, for amounts in kg. -->

<include library="boiling"/>

<defaults of="freezable">
  <var name="heatCapacity" value="1"/>
  <var name="specificHeatOfIce" value="2.09"/>
  <var name="freezingPoint" value="0"/>
  <var name="heatOfFusion" value="334"/>
</defaults>

<view name="frozen-liquid">
  <individual name="liquid" of="freezable"/>
  <relation>liquid.heatCapacity += liquid.ice * liquid.specificHeatOfIce</relation>
</view>

<process name="freezing" instant="y">
  <individual name="liquid" of="freezable" starts="FREEZING_STARTED" stops="FREEZING_STOPPED"/>
  <condition>liquid.temperature le liquid.freezingPoint</condition>
  <condition>liquid.amount gt 0</condition>
  <influence>liquid.amount -= 1</influence>
  <influence>liquid.ice += 1</influence>
  <influence>liquid.temperature += liquid.heatOfFusion / liquid.heatCapacity</influence>
</process>

<process name="melting" instant="y">
  <individual name="liquid" of="freezable" starts="MELTING_STARTED" stops="MELTING_STOPPED"/>
  <condition>liquid.temperature ge liquid.freezingPoint</condition>
  <condition>liquid.ice gt 0</condition>
  <influence>liquid.ice -= 1</influence>
  <influence>liquid.amount += 1</influence>
  <influence>liquid.temperature -= liquid.heatOfFusion / liquid.heatCapacity</influence>
</process>

<landmark name="thawed" of="freezable" variable="ice" at="0" falling="THAWED"/>

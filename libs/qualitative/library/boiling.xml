<!-- A liquid holds at its boiling point while heat turns it to steam, and may evaporate below it.
     The defaults are water's, for amounts in kg. -->

<include library="heat-flow"/>

<defaults of="liquids">
  <var name="heatCapacity" value="1"/>
  <var name="specificHeat" value="4.186"/>
  <var name="boilingPoint" value="100"/>
  <var name="freezingPoint" value="0"/>
  <var name="heatOfVaporization" value="2257"/>
  <var name="volatility" value="0"/>
  <var name="steam" value="0"/>
</defaults>

<view name="heated-liquid">
  <individual name="liquid" of="liquids"/>
  <relation>liquid.heatCapacity += liquid.amount * liquid.specificHeat</relation>
</view>

<process name="boiling" instant="y">
  <individual name="liquid" of="liquids" starts="BOILING_STARTED" stops="BOILING_STOPPED"/>
  <condition>liquid.temperature ge liquid.boilingPoint</condition>
  <condition>liquid.amount gt 0</condition>
  <influence>liquid.amount -= 1</influence>
  <influence>liquid.steam += 1</influence>
  <influence>liquid.temperature -= liquid.heatOfVaporization / liquid.heatCapacity</influence>
</process>

<process name="evaporation">
  <individual name="liquid" of="liquids"/>
  <precondition>liquid.volatility gt 0</precondition>
  <condition>liquid.temperature gt liquid.freezingPoint</condition>
  <condition>liquid.amount gt 0</condition>
  <relation>warmth = (liquid.temperature - liquid.freezingPoint) / (liquid.boilingPoint - liquid.freezingPoint)</relation>
  <relation>loss = liquid.volatility * warmth</relation>
  <influence>liquid.amount -= loss</influence>
  <influence>liquid.steam += loss</influence>
</process>

<landmark name="dry" of="liquids" variable="amount" at="0" falling="DRY"/>

<!-- Liquid flows along pipes, from the container with more pressure to the one with less.
     Amounts are litres, and heights and areas are dm and dm², of which a litre is made. -->

<defaults of="containers">
  <var name="area" value="1"/>
  <var name="capacity" value="1000000000000"/>
  <var name="head" value="0"/>
  <var name="density" value="1"/>
  <var name="level" value="0"/>
  <var name="pressure" value="0"/>
  <var name="mass" value="0"/>
  <var name="spilt" value="0"/>
</defaults>
<defaults of="pipes">
  <var name="aligned" value="true"/>
  <var name="conductance" value="1"/>
</defaults>

<view name="contained-liquid">
  <individual name="container" of="containers"/>
  <relation>container.level = container.amount / container.area</relation>
  <relation>container.pressure = container.head + container.level</relation>
  <relation>container.mass += container.amount * container.density</relation>
</view>

<process name="fluid-flow">
  <individual name="path" of="pipes" starts="FLOW_STARTED" stops="FLOW_STOPPED"/>
  <individual name="source" of="containers" named="path.from or path.to"/>
  <individual name="destination" of="containers" named="path.from or path.to"/>
  <precondition>path.aligned</precondition>
  <condition>source.pressure gt destination.pressure</condition>
  <condition>source.amount gt 0</condition>
  <relation>flow = path.conductance * (source.pressure - destination.pressure)</relation>
  <influence>source.amount -= flow</influence>
  <influence>destination.amount += flow</influence>
</process>

<process name="overflow" instant="y">
  <individual name="container" of="containers" starts="OVERFLOW_STARTED" stops="OVERFLOW_STOPPED"/>
  <condition>container.amount ge container.capacity</condition>
  <influence>container.amount -= 1</influence>
  <influence>container.spilt += 1</influence>
</process>

<landmark name="full" of="containers" variable="amount" at="capacity" rising="FULL"/>
<landmark name="empty" of="containers" variable="amount" at="0" falling="EMPTY"/>

<!-- The tap and the glass. There are two potential flows, one each way, and pressure picks one. -->

<include library="fluid-flow"/>

<agent name="Tap" group="containers">
  <var name="amount" value="1000000"/>
  <var name="area" value="1000000"/>
  <var name="head" value="10"/>
</agent>

<agent name="Stream" group="pipes streams">
  <var name="location" value="3500 1000 3500"/>
  <var name="from" value="Tap"/>
  <var name="to" value="Glass"/>
  <var name="conductance" value="0.01"/>
  <var name="aligned" value="false"/>
  <body radius="10" height="300" sensor="y"/>
  <action signal="ALIGNED" params="glass">
    <result>to = glass</result>
    <result>aligned = true</result>
  </action>
  <action signal="UNALIGNED"><result>aligned = false</result></action>
  <action signal="FLOW_STARTED"><audcommand hold="n">{@SELF} play pouring.wav</audcommand></action>
  <action signal="FLOW_STOPPED"><audcommand hold="n">{@SELF} stop</audcommand></action>
</agent>

<agent name="Glass" group="containers tumblers">
  <var name="location" value="3100 1000 3500"/>
  <var name="amount" value="0"/>
  <var name="capacity" value="0.3"/>
  <var name="area" value="0.3"/>
  <var name="mass" value="0.2"/>
  <var name="spilt" value="0"/>
  <body radius="30" height="100"/>
  <landmark name="heavy" variable="mass" at="5" rising="TOO_HEAVY"/>
  <action signal="OVERFLOW_STARTED"><gfxcommand hold="n">hud readout {@SELF} overflowing</gfxcommand></action>
  <action signal="OVERFLOW_STOPPED"><gfxcommand hold="n">hud readout {@SELF} off</gfxcommand></action>
  <action signal="TOO_HEAVY"><audcommand hold="n">{@SELF} play creak.wav</audcommand></action>
  <action signal="LIFT" params="place">
    <case>
      <guard>mass lt 5</guard>
      <result>location = place</result>
    </case>
    <case else="y"><gfxcommand hold="n">hud text "It will not budge."</gfxcommand></case>
  </action>
</agent>

<event name="ALIGNED" params="glass" to="streams"/>
<event name="UNALIGNED" to="streams"/>

<context name="Pouring">
  <role name="stream" of="streams"/>
  <role name="glass" of="tumblers"/>
  <when event="TOUCH" to="stream" args="glass"/>
  <then event="ALIGNED" to="stream" args="glass"/>
</context>

<context name="Withdrawing">
  <role name="stream" of="streams"/>
  <role name="glass" of="tumblers"/>
  <when event="UNTOUCH" to="stream" args="glass"/>
  <then event="UNALIGNED" to="stream"/>
</context>

<!-- The other law: the water never rises past the brim, however much there is. -->
<view name="bottomless" enabled="n">
  <individual name="glass" of="tumblers"/>
  <relation>glass.level = %min(glass.amount, glass.capacity) / glass.area</relation>
</view>

<agent name="Sink">
  <action signal="BOTTOMLESS">
    <enable process="bottomless"/>
    <disable process="overflow"/>
  </action>
  <action signal="ORDINARY">
    <disable process="bottomless"/>
    <enable process="overflow"/>
  </action>
</agent>

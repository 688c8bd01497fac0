<!-- A stone that is thrown at the mirror breaks whatever the thrower saw in it, at that spot. -->

<event name="EXPLODE" to="glassware">
  <guard>not broken</guard>
</event>

<!-- A throw is a letting go, and then a blow. -->
<context name="Break_glass_object" within="3">
  <role name="target" of="glassware"/>
  <role name="missile" of="missiles"/>
  <role name="thrower"/>
  <when event="UNATTACH" to="missile" args="thrower"/>
  <when event="BUMP" to="target" args="missile, point, normal, velocity"/>
  <guard>%length(velocity) gt 2000</guard>
  <then event="EXPLODE" to="target"/>
</context>

<law name="mirror" on="Break_glass_object">
  <guard>target eq Mirror</guard>
  <move role="target" from="point" along="point - thrower.location" mirror="normal"/>
  <otherwise><delete event="EXPLODE"/></otherwise>
</law>

<agent name="Glassware" template="y" group="glassware">
  <var name="broken" value="false"/>
  <init><gfxcommand>system make {@SELF} as prop</gfxcommand></init>
  <action signal="BUMP"><audcommand hold="n">{@SELF} play clink.wav</audcommand></action>
  <action signal="EXPLODE">
    <asl>broken = true;</asl>
    <gfxcommand keep="state">{@SELF} hide</gfxcommand>
  </action>
</agent>

<agent name="Mirror" like="Glassware">
  <var name="location" value="10 1400 1500"/>
  <body size="20 1200 1600" solid="not broken"/>
</agent>
<agent name="Vase" like="Glassware">
  <var name="location" value="2000 1300 600"/>
  <body radius="150" solid="not broken"/>
</agent>
<agent name="Bottle" like="Glassware">
  <var name="location" value="1000 1200 600"/>
  <body radius="60" height="320" solid="not broken"/>
</agent>

<agent name="Stone" group="missiles">
  <init><gfxcommand>system make {@SELF} as prop</gfxcommand></init>
  <var name="location" value="2000 1500 2400"/>
  <body radius="30" mass="0.3"/>
  <action signal="TOUCH"><audcommand hold="n">Stone play knock.wav</audcommand></action>
</agent>

<!-- Its location is the visitor's eye. -->
<agent name="Visitor">
  <var name="location" value="2000 1500 2400"/>
  <action signal="START"><attach object="Stone" offset="0 0 0"/></action>
  <action signal="FETCH"><attach object="Stone" offset="0 0 0"/></action>
  <action signal="THROW" params="at">
    <asl>
      var spot = %vec(at[0], at[1], at[2]);
      var seconds = 0.3;
      %unattach(Stone, (spot - Stone.location) / seconds + %vec(0, 9810 * seconds / 2, 0));
    </asl>
  </action>
  <action signal="ENACT" params="law"><asl>%enact(law);</asl></action>
  <action signal="REPEAL" params="law"><asl>%repeal(law);</asl></action>
</agent>

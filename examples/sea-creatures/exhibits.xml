<!-- An object of interest. Add one below, and it is on the radar and has a panel. -->
<agent name="Exhibit" type="model" template="y" group="Exhibits">
  <var name="title" value="" type="text"/>
  <var name="fact" value="" type="text"/>
  <init>
    <gfxcommand>system make {@SELF} as character</gfxcommand>
    <gfxcommand>{@SELF} set character {= %lower(SELF)}</gfxcommand>
    <gfxcommand>world add agent {@SELF}</gfxcommand>
    <gfxcommand hold="n">world show {@SELF}</gfxcommand>
  </init>
</agent>

<agent name="Ammonite" like="Exhibit">
  <var name="location" value="0 1500 4500"/>
  <var name="orientation" value="-105 0 0"/>
  <var name="title" value="Ammonite"/>
  <var name="fact" value="A cousin of the squid, kept afloat by the chambers of its shell."/>
</agent>

<agent name="Clam" like="Exhibit">
  <var name="location" value="-4500 0 -3000"/>
  <var name="orientation" value="55 0 0"/>
  <var name="title" value="Giant clam"/>
  <var name="fact" value="Some clams of this sea grew more than a metre wide."/>
</agent>

<agent name="Tooth" like="Exhibit">
  <var name="location" value="4500 0 -4000"/>
  <var name="title" value="Mosasaur tooth"/>
  <var name="fact" value="Mosasaurs shed their teeth, and grew new ones, all their lives."/>
</agent>

<agent name="Elasmosaur" like="Exhibit">
  <var name="location" value="-4000 2800 0"/>
  <var name="title" value="Elasmosaur"/>
  <var name="fact" value="A reptile with some seventy bones in its neck. You have seven."/>
  <var name="lap" value="40"/> <!-- seconds -->

  <!-- It circles the tank, rising and sinking, by making for a point a second further on. -->
  <trigger time="0.1" repeat="y">
    <asl>
      var angle = 360 * (CLOCK + 1) / lap;
      var ahead = %vec(-4000 * %cos(angle), 2800 + 500 * %sin(2 * angle), -4000 * %sin(angle));
      linearVelocity = ahead - location;
      orientation = %facing(linearVelocity);
    </asl>
  </trigger>

  <trigger time="17" repeat="y"><audcommand hold="n">{@SELF} play call</audcommand></trigger>
</agent>

<!-- An ant colony: they fetch food by either side of a rock, and none knows which is shorter. -->
<agent name="Rock">
  <var name="location" value="200 0 -300"/>
  <var name="shut" value="" type="text"/> <!-- the side where a pebble lies -->
  <init><asl>appear('sphere', 300, '#707070');</asl></init>
  <action signal="PEBBLE" params="side"><asl>shut = side;</asl></action>
</agent>

<const name="BURROW" value="-400 0 -100"/>
<const name="SCRAPS" value="800 0 -100"/>

<agent name="Shrimp" count="16">
  <var name="location" value="{@BURROW}"/>
  <var name="side" value="" type="text"/>
  <var name="began" value="0"/>
  <var name="isFed" value="false"/>
  <init><asl>appear('capsule', 25, '#ffb0a0');</asl></init>

  <mind name="route" done="CHOSEN">
    <input name="at" value="'burrow'"/>
    <input name="options" value="['front', 'back']"/>
    <output name="side"/>
    <ants halflife="10"/>
  </mind>

  <trigger time="%random(0, 5)"><think mind="route"/></trigger>

  <action signal="CHOSEN">
    <asl>
      var turn = Rock.location + %vec(0, 0, side eq 'front' ? 250 : -900);
      began = CLOCK;
      isFed = side ne Rock.shut;
      %follow(isFed ? [turn, SCRAPS, turn, BURROW] : [turn, BURROW], 600, done='HOME');
    </asl>
  </action>

  <action signal="HOME">
    <reward mind="route" amount="isFed ? 1 / (CLOCK - began) : 0"/>
    <think mind="route"/>
  </action>
</agent>

<!-- Fuzzy logic: how hard it runs follows from how near the hand is, and how fast it came. -->
<agent name="Crab">
  <var name="location" value="600 0 0"/>
  <var name="hurry" value="0"/> <!-- mm/s -->
  <init><asl>appear('box', 120, '#c04020');</asl></init>

  <mind name="nerves" every="0.2" done="FELT">
    <input name="distance" value="%getDistance(SELF, Hand)" min="0" max="1200"/>
    <input name="pace" value="Hand.pace" min="0" max="1500"/>
    <output name="hurry" min="0" max="600"/>
    <fuzzy>
      <curve of="distance" name="near" table="150 1, 300 0.7, 700 0"/>
      <curve of="pace" name="sudden" sigmoid="500 0.01"/>
      <curve of="hurry" name="still" triangle="0 0 30"/>
      <curve of="hurry" name="sidle" gaussian="100 30"/>
      <curve of="hurry" name="bolt" trapezoid="350 500 600 600"/>
      <rule if="not distance.near" then="hurry.still"/>
      <rule if="distance.near and not pace.sudden" then="hurry.sidle"/>
      <rule if="distance.near and very(pace.sudden)" then="hurry.bolt"/>
    </fuzzy>
  </mind>

  <action signal="FELT">
    <asl>
      var away = %normalize(%vec(location.x - Hand.location.x, 0, location.z - Hand.location.z));
      var to = location + away * (hurry gt 20 ? hurry * 0.2 : 0);
      linearVelocity = (%vec(%clamp(to.x, LOW.x, HIGH.x), 0, %clamp(to.z, LOW.z, HIGH.z)) - location) / 0.2;
    </asl>
  </action>
</agent>

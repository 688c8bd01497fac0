<!-- Moths are bred to match the bark, and a lizard changes itself to match it. Nobody is told how. -->
<show rate="10">
  <agent name="Bark"><var name="shade" value="80"/></agent>

  <function name="hidden">
    return -%abs(shade - Bark.shade) - 5 * %abs(spots - 3) + (pattern eq 'mottled' ? 10 : 0) + (isStill ? 10 : 0);
  </function>

  <agent name="Creature" template="y">
    <var name="shade" value="0"/>
    <var name="spots" value="9"/>
    <var name="pattern" value="plain"/>
    <var name="isStill" value="false"/>
  </agent>

  <agent name="Moth" like="Creature" count="10">
    <var name="family" value="0"/>
    <action signal="START"><asl>if (family eq 0) family = INDEX;</asl></action>
    <mind name="kind" every="5 ticks">
      <input name="fitness" value="hidden()"/>
      <output name="shade" min="0" max="100"/>
      <output name="spots" min="0" max="9" whole="y"/>
      <output name="pattern" values="plain striped mottled"/>
      <output name="isStill"/>
      <genetic breed="0.5" size="30" scatter="y" inherit="family"/>
    </mind>
  </agent>

  <agent name="Lizard" like="Creature">
    <mind name="skin" every="tick">
      <input name="fitness" value="hidden()"/>
      <output name="shade" min="0" max="100"/>
      <output name="spots" min="0" max="9" whole="y"/>
      <output name="pattern" values="plain striped mottled"/>
      <output name="isStill"/>
      <genetic/>
    </mind>
    <reflex><asl>%log(hidden());</asl></reflex>
  </agent>
</show>

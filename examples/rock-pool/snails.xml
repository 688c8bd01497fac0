<!-- Genes: a gull takes the snails that stand out from the sand, and the rest breed. The cuttlefish
     has no time for that, and changes its own skin by trial and error. -->
<agent name="Sand">
  <var name="shade" value="200"/>
  <action signal="SHADE" params="level"><asl>shade = %clamp(level, 0, 255);</asl></action>
</agent>

<function name="grey" params="level">return %format('#%02x%02x%02x', level, level, level);</function>

<agent name="Snail" count="20">
  <var name="shade" value="0"/>

  <mind name="shell" every="5">
    <input name="fitness" value="-%abs(shade - Sand.shade)"/>
    <output name="shade" min="0" max="255" whole="y"/>
    <genetic breed="0.4" scatter="y" mutation="0.8"/>
  </mind>

  <init>
    <asl>
      location = %vec(%random(LOW.x, HIGH.x), 0, %random(LOW.z, HIGH.z));
      appear('sphere', 50, grey(shade));
    </asl>
  </init>
</agent>

<agent name="Cuttlefish">
  <var name="shade" value="0"/>
  <init><asl>appear('capsule', 180, grey(shade));</asl></init>

  <mind name="skin" every="0.5" done="CHANGED">
    <input name="fitness" value="-%abs(shade - Sand.shade)"/>
    <output name="shade" min="0" max="255" whole="y"/>
    <genetic/>
  </mind>
  <action signal="CHANGED">
    <gfxcommand hold="n" keep="skin">{@SELF} set colour {= grey(shade)}</gfxcommand>
  </action>

  <use part="patrol" speed="100" order="bounce">
    <point at="-1200 300 1000" rest="6"/>
    <point at="0 400 1200"/>
    <point at="1200 300 400" rest="6"/>
  </use>
</agent>

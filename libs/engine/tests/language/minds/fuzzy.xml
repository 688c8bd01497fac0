<!-- run ticks=6 -->
<agent name="Fan">
  <var name="heat" value="0"/>
  <var name="isOn" value="true"/>
  <mind name="control" every="2 ticks" while="isOn" done="SET">
    <input name="heat" min="0" max="40"/>
    <output name="spin" variable="angularVelocity.yaw" min="0" max="90"/>
    <fuzzy>
      <curve of="heat" name="cold" table="5 1, 15 0"/>
      <curve of="heat" name="hot" trapezoid="25 35 40 40"/>
      <curve of="spin" name="slow" triangle="0 0 30"/>
      <curve of="spin" name="fast" trapezoid="60 60 80 80"/>
      <rule if="heat.cold" then="spin.slow"/>
      <rule if="very(heat.hot) and not heat.cold" then="spin.fast"/>
    </fuzzy>
  </mind>
  <action signal="SET" params="spin">
    <asl>%log('{= %round(spin, 6)} {= spin eq angularVelocity.yaw}'); heat = 20; isOn = TICK lt 4;</asl>
  </action>
  <action signal="START"><asl>%log(%round(%ask(control, 1000), 6));</asl></action>
</agent>
<!-- expect
0 Fan log 70
2 Fan log 10 true
4 Fan log 10 true
-->

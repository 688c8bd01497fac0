<!-- Agents that wait for a signal and for an hour to pass. -->
<agent name="Prop" count="10000">
  <var name="presses" value="0"/>
  <action signal="PRESS"><asl>presses++;</asl></action>
  <trigger time="3600" repeat="y"><asl>presses = 0;</asl></trigger>
</agent>

<!-- Relations add to a variable's first value, replace it, and let go of it when their view ends. -->
<show rate="2">
  <view name="soaked">
    <individual name="it" of="sponges" starts="WET" stops="WRUNG"/>
    <condition>it.water gt 0</condition>
    <relation>it.load = it.mass * SYSTEM.gravity</relation>
    <relation>it.mass += it.water</relation>
  </view>
  <view name="magic">
    <individual name="it" of="Sponge"/>
    <precondition>it.STATE eq 'charmed' and it.colour ne 'grey'</precondition>
    <relation>it.mass = 0</relation>
  </view>
  <agent name="SYSTEM"><var name="gravity" value="10"/></agent>
  <agent name="Sponge" group="sponges">
    <var name="water" value="2"/>
    <var name="mass" value="1"/>
    <var name="load" value="0"/>
    <var name="colour" value="gold"/>
    <state name="plain"><trigger time="1"><become state="charmed"/></trigger></state>
    <state name="charmed"><trigger time="1"><asl>water = 0; colour = 'grey';</asl></trigger></state>
    <action signal="WET"><asl>%log('wet');</asl></action>
    <action signal="WRUNG"><asl>%log('wrung');</asl></action>
    <trigger time="1" repeat="y"><asl>%log('{@mass} {@load} {= %isActive("soaked", SELF)}');</asl></trigger>
  </agent>
</show>
<!-- run ticks=8 -->
<!-- expect
1 Sponge log wet
2 Sponge log 3 30 true
4 Sponge log 2 20 true
6 Sponge log wrung
6 Sponge log 1 0 false
-->

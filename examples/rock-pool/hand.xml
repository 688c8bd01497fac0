<!-- A visitor's hand. In a real pool a tracker would move it. -->
<agent name="Hand">
  <var name="location" value="0 1500 0"/>
  <var name="pace" value="0"/> <!-- mm/s of its last reach -->
  <init><asl>appear('sphere', 100, '#e0b090');</asl></init>

  <action signal="REACH" params="x z speed">
    <asl>
      pace = %clamp(speed, 10, 2000);
      %follow([%vec(x, 100, z)], pace, done='LANDED', turn=false);
    </asl>
  </action>
  <action signal="LANDED"><communique to="Watchers" signal="HAND"/></action>
  <action signal="WITHDRAW"><follow points="[%vec(0, 1500, 0)]" speed="1000" turn="n"/></action>
</agent>

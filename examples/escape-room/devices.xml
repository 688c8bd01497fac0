<!-- Everything is on this machine until a venue file says otherwise: see venue.xml. -->
<device name="lamp" protocol="sacn" host="127.0.0.1" universe="1" channel="1" safe="100%"/>

<device name="keypad" protocol="mqtt" prefix="escape/">
  <input topic="keypad/key" to="Keypad" signal="KEY" debounce="50ms"/>
</device>

<device name="door" protocol="mqtt" prefix="escape/">
  <input topic="door" field="contact" type="level" when="false" to="Game" signal="DOOR"/>
</device>

<device name="chest" protocol="mqtt" prefix="escape/">
  <output topic="chest/latch" on="OPEN" off="SHUT"/>
</device>

<device name="fog" protocol="mqtt" prefix="escape/">
  <output topic="fog/set" field="state" longest="10s"/>
</device>

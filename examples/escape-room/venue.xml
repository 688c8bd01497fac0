<!-- A pattern for a real room. It is read only if a run is given it as its venue. -->
<venue>
  <device name="lamp" host="192.0.2.10" channel="17"/>
  <device name="keypad" host="192.0.2.2" status="keypad/status"/>
  <device name="door" host="192.0.2.2" prefix="zigbee2mqtt/"/>
  <device name="chest" host="192.0.2.2" status="chest/status"/>
  <device name="fog" host="192.0.2.2" prefix="zigbee2mqtt/"/>
</venue>

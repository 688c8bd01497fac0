<!-- The real room. Everything is on this machine until a venue file says otherwise. -->
<device name="tracker" protocol="psn" listen="56565">
  <input tracker="1" pose="Head" smooth="40ms"/>
</device>

<device name="sensors" protocol="osc" listen="9100">
  <input address="/rifle/trigger" to="Trainee" signal="FIRE"/>
  <input address="/grenade" to="Trainee" signal="THROW"/>
  <input address="/door" to="Door" signal="PUSH"/>
</device>

<device name="house" protocol="sacn" host="127.0.0.1" universe="1" channel="1" safe="100%"/>
<device name="beacon" protocol="sacn" host="127.0.0.1" universe="1" channel="2" channels="red green blue"/>
<device name="hazer" protocol="sacn" host="127.0.0.1" universe="1" channel="5" longest="15s"/>

<sound name="speakers" folder="sounds" listener="12000 1650 6000" rolloff="0.5">
  <speaker location="4000 2800 0"/>  <speaker location="4000 2800 12000"/>
  <speaker location="20000 2800 0"/> <speaker location="20000 2800 12000"/>
  <voice of="Instructor" espeak="+m3"/>
  <voice of="Envoy" espeak="+f3"/>
  <voice of="Leader" espeak="+m1" speed="0.9"/>
  <voice of="Guard" espeak="+m7" speed="1.1"/>
</sound>

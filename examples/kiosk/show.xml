<!-- A museum kiosk that looks after itself. While it is open, try: dramaturg send Guide TOUCH -->
<show name="Kiosk" rate="10" timezone="Europe/Berlin">
  <client name="screen" kind="gfx"/>
  <sound name="speakers"/>
  <lines file="lines.csv" fallback="en"/>

  <device name="projector" protocol="pjlink" host="127.0.0.1"/>

  <include file="hours.xml"/>
  <include file="guide.xml"/>
  <include file="operator.xml"/>
</show>

<!-- The day's last narration may finish. -->
<agent name="Hours">
  <use part="opening-hours" opens="10:00" closes="18:00" busy="Guide.STATE eq 'narrating'" tell="Guide"/>

  <state name="open"><enter><sfxcommand keep="projector">projector on</sfxcommand></enter></state>
  <state name="closed"><enter><sfxcommand keep="projector">projector off</sfxcommand></enter></state>
</agent>

<!-- It asks what the time is, and does not count the hours to the next opening. So it is right
     after a boot at any time of day, and on the days when the clocks change. -->
<agent name="Hours">
  <!-- Times compare as text, so write 09:00 and not 9:00. -->
  <var name="opens" value="10:00"/>
  <var name="closes" value="18:00"/>

  <!-- With edge="y" a case runs once, when it comes true. Tests can then skip the quiet hours. -->
  <reflex>
    <case>
      <guard>NOW.time ge opens and NOW.time lt closes</guard>
      <become state="open"/>
    </case>
    <case else="y">
      <!-- The day's last narration may finish. -->
      <guard>Guide.STATE ne 'narrating'</guard>
      <become state="closed"/>
    </case>
  </reflex>

  <!-- Starting in "closed" would switch the projector off and on again after a boot by day. -->
  <state name="booting"/>

  <state name="open">
    <enter>
      <sfxcommand keep="projector">projector on</sfxcommand>
      <communique to="Guide" signal="OPEN"/>
    </enter>
  </state>

  <state name="closed">
    <enter>
      <sfxcommand keep="projector">projector off</sfxcommand>
      <communique to="Guide" signal="CLOSE"/>
    </enter>
  </state>
</agent>

<show rate="1">
  <agent name="Fish" count="130">
    <var name="laps" value="0"/>
    <state name="out">
      <enter><result>linearVelocity.x = INDEX</result></enter>
      <reflex><guard>location.x ge 256</guard><become state="back"/></reflex>
    </state>
    <state name="back">
      <reflex edge="y">
        <guard>location.x gt 0</guard>
        <asl>laps++; if (INDEX mod 64 le 1) %log('{@location.x} {@laps}');</asl>
      </reflex>
    </state>
  </agent>
</show>
<!-- expect
3 Fish128 log 384 1
3 Fish129 log 387 1
5 Fish64 log 320 1
5 Fish65 log 325 1
-->

<agent name="A">
  <!-- error «use»: the part countdown needs seconds="…" -->
  <!-- error «secnds»: the part countdown has no parameter secnds | did you mean seconds? -->
  <use part="countdown" secnds="60"/>
  <!-- error «0»: seconds is at least 1 -->
  <use part="countdown" seconds="0"/>
  <!-- error «true»: seconds is a number, and cannot be the bool true -->
  <use part="countdown" seconds="true"/>
  <!-- error «60s»: 60s is not a number -->
  <use part="countdown" seconds="60s"/>
  <!-- error «countdwn»: no part named countdwn | did you mean countdown? -->
  <use part="countdwn"/>
  <!-- error «../secret»: "../secret" is not a name: it has '.' in it -->
  <use part="../secret"/>
  <!-- error «25:00»: "25:00" is not a time of day -->
  <use part="opening-hours" opens="9:00" closes="25:00"/>
  <!-- error «use»: the part patrol needs at least 1 <point> -->
  <!-- error «circle»: expected loop or bounce or once, found "circle" -->
  <use part="patrol" order="circle">
    <!-- error «piont»: the part patrol has no element piont | did you mean point? -->
    <piont at="0 0 0"/>
  </use>
  <use part="dialogue">
    <!-- error «godbye»: none of the nodes is named godbye | did you mean goodbye? -->
    <node name="hello" say="Hi"><choice to="godbye">Bye</choice></node>
    <node name="goodbye" say="Bye"/>
    <!-- error «hello»: two of the nodes are named hello -->
    <node name="hello" say="Hi"/>
  </use>
  <!-- error «loop»: a part cannot use itself: loop -> loop -->
  <use part="loop"/>
</agent>
<!-- error «countdown»: the part countdown goes inside an <agent> -->
<use part="countdown" seconds="1"/>
<agent name="B">
  <use part="countdown" seconds="1"/>
  <!-- error «sequence-lock»: these parts cannot be in one agent: both have states -->
  <use part="sequence-lock" code="1"/>
</agent>
==> backlot/loop.xml
<part><use part="loop"/></part>

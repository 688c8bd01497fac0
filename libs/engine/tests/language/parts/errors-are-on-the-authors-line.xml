<agent name="Game"><action signal="WON"/></agent>
<agent name="A">
  <!-- error «Gmae»: no agent or group named Gmae | did you mean Game? -->
  <!-- warning «WONN»: no action takes the signal WONN | did you mean WON? -->
  <use part="countdown" seconds="5" tell="Gmae" done="WONN"/>
</agent>
<agent name="B">
  <!-- error «pase»: no variable named pase | did you mean pace? -->
  <use part="follow" target="A" speed="2 * pase"/>
  <var name="pace" value="1"/>
</agent>
<agent name="C">
  <var name="typed" value="1"/>
  <!-- error «sequence-lock»: there is already a variable named typed -->
  <use part="sequence-lock" code="1"/>
</agent>
<agent name="D">
  <!-- error «needy»: no variable named fuel -->
  <!-- error «tall»: expected three numbers, found "0 tall 0" -->
  <use part="needy" height="tall"/>
</agent>
==> backlot/needy.xml
<part>
  <param name="height" type="text"/>
  <var name="location" value="0 {@height} 0"/>
  <reflex><asl>fuel--;</asl></reflex>
</part>

<agent name="Fish" count="20">
  <!-- error «sped»: no variable named sped -->
  <reflex><asl>sped++;</asl></reflex>
  <!-- error «clam»: Fish has no state named clam | did you mean calm? -->
  <!-- error «sped»: Fish has no variable named sped -->
  <state name="calm"><enter><become state="clam"/><asl>%log(SELF.sped);</asl></enter></state>
</agent>
<agent name="Shark" like="Fish"><reflex/></agent>
<agent name="Ray" like="Fish"><reflex/></agent>

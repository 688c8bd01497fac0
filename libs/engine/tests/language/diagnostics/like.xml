<agent name="Fish" template="y"><var name="speed" value="1"/></agent>
<!-- error «Fsih»: no agent named Fsih | did you mean Fish? -->
<agent name="Shark" like="Fsih">
  <reflex><asl>speed++;</asl></reflex>
</agent>
<agent name="Hen" like="Egg"/>
<!-- error «Hen»: an agent cannot be like itself: Hen -> Egg -> Hen -->
<agent name="Egg" like="Hen"/>

<!-- The names that it might have declared are not errors too. -->
<!-- error «fish.xml»: cannot read fish.xml: there is no such file -->
<include file="fish.xml"/>
<agent name="Shark" like="Fish"><reflex><asl>speed++;</asl></reflex></agent>
<agent name="A">
  <reflex>
    <guard>%getDistance(SELF, Crab) lt reach(1) and %inRegion(SELF, 'reef')</guard>
    <communique to="Fish" signal="FLEE"/>
    <syscommand>spawn Fish</syscommand>
    <!-- error «true * 2»: cannot multiply a bool by a number -->
    <wait time="true * 2"/>
  </reflex>
</agent>

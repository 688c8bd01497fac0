<!-- A neural net, trained on hands.csv, judges each hand. The keeper can put it right as it goes. -->
<agent name="Octopus" group="Watchers">
  <var name="location" value="-1000 100 -800"/>
  <var name="mood" value="" type="text"/>
  <init><asl>appear('sphere', 250, '#a060c0');</asl></init>

  <mind name="judgement" done="JUDGED">
    <input name="distance" value="%getDistance(SELF, Hand)"/>
    <input name="pace" value="Hand.pace"/>
    <output name="mood"/>
    <network model="hands.model.json"/>
  </mind>

  <action signal="HAND"><think mind="judgement"/></action>
  <action signal="JUDGED"><gfxcommand keep="mood">hud readout Octopus {@mood}</gfxcommand></action>
  <action signal="SHOULD_BE" params="right">
    <asl>for (var i = 0; i lt 20; i++) %teach(judgement, right);</asl>
  </action>

  <use part="follow" target="Hand" keen="mood eq 'curious' and Hand.location.y lt HIGH.y" speed="150" distance="200" level="y"/>
</agent>

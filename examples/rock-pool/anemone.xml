<!-- Stimulus and response: it learns which touches bring food and which hurt, and answers a new one
     as it would the most like it. -->
<agent name="Anemone" group="Watchers">
  <var name="location" value="1000 0 1000"/>
  <var name="response" value="" type="text"/>
  <init><asl>appear('cylinder', 150, '#40c080');</asl></init>

  <mind name="habit" done="RESPONDED">
    <input name="pace" value="Hand.pace" min="0" max="2000"/>
    <input name="offset" value="%getDistance(SELF, Hand)" min="0" max="1000"/>
    <output name="response" values="sway open close"/>
    <categories/>
  </mind>

  <action signal="HAND">
    <guard>%getDistance(SELF, Hand) lt 400</guard>
    <think mind="habit"/>
  </action>
  <action signal="RESPONDED"><gfxcommand keep="response">hud readout Anemone {@response}</gfxcommand></action>

  <action signal="FED">
    <guard>response ne ''</guard>
    <correct mind="habit" outputs="'open'"/>
  </action>
  <action signal="POKED">
    <guard>response ne ''</guard>
    <correct mind="habit" outputs="'close'"/>
  </action>
</agent>

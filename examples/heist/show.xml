<show name="Heist" rate="20">
  <include file="story.xml"/>
  <include file="thieves.xml"/>
  <include file="museum.xml"/>

  <agent name="Narrator">
    <action signal="ENDED">
      <asl>
        for (var ride in %members('rides')) {
          if (%holds('fled', ride)) %gfxcommand('hud text "The thieves got away by {@ride}."', hold=false);
        }
      </asl>
    </action>
    <action signal="STRANDED">
      <gfxcommand hold="n">hud text "Please wait for the game master."</gfxcommand>
    </action>
    <action signal="HINT" params="count">
      <gfxcommand hold="n">hud subtitle "Hint {@count}: try whistling."</gfxcommand>
    </action>
    <action signal="NOBODY_WHISTLED">
      <gfxcommand hold="n">hud subtitle "An owl hoots."</gfxcommand>
    </action>
  </agent>
</show>

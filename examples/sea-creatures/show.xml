<!-- Pilot a rover through a Cretaceous sea. While it runs, try: dramaturg send Rover TRACKBALL 0 50 -->
<show name="Sea Creatures">
  <!-- Neither is required, so the show runs with no client at all. -->
  <client name="dome" kind="gfx"/>
  <client name="speakers" kind="aud"/>

  <include file="rover.xml"/>
  <include file="tank.xml"/>
  <include file="fish.xml"/>
  <include file="exhibits.xml"/>
  <include file="hud.xml"/>

  <!-- An input that names no agent comes here. -->
  <agent name="SYSTEM">
    <action signal="TRACKBALL" params="dx dy">
      <communique to="Rover" signal="TRACKBALL" args="dx, dy"/>
    </action>
    <action signal="UP"><communique to="Rover" signal="UP"/></action>
    <action signal="DOWN"><communique to="Rover" signal="DOWN"/></action>
  </agent>
</show>

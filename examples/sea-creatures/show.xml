<!-- Pilot a rover through a Cretaceous sea. Run it, and open the address that is printed. -->
<show name="Sea Creatures">
  <!-- Neither is required, so the show runs with no client at all. -->
  <client name="dome" kind="gfx"/>
  <client name="speakers" kind="aud"/>

  <include file="rover.xml"/>
  <include file="tank.xml"/>
  <include file="fish.xml"/>
  <include file="exhibits.xml"/>
  <include file="hud.xml"/>
  <include file="controls.xml"/>
  <include file="dome.xml"/>
</show>

<!-- A kitchen with laws of its own. Try: dramaturg send Visitor THROW "[20, 1400, 1500]" -->
<show name="Kitchen">
  <client name="screen" kind="gfx"/>
  <client name="speakers" kind="aud"/>

  <scene file="kitchen.obj" units="m"/>

  <include file="mirror.xml"/>
  <include file="cup.xml"/>
  <include file="sink.xml"/>
  <include file="stove.xml"/>
</show>

<show name="Kitchen">
  <client name="screen" kind="gfx"/>
  <client name="speakers" kind="aud"/>

  <include file="sink.xml"/>
  <include file="stove.xml"/>
</show>

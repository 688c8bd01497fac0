<story domain="domain.hddl" problem="problem.hddl">
  <fact predicate="at" is="%inRegion(Envoy, room)"/>
  <fact predicate="unhurt" of="Envoy" variable="standing"/>
  <fact predicate="leading" of="Leader" variable="standing"/>
  <fact predicate="powered" of="Fusebox" variable="working"/>

  <step action="brief" by="Instructor" signal="BRIEF" timeout="90"/>
  <step action="raise-alarm" by="Alarm" signal="RAISE" timeout="10"/>
  <step action="shout" by="Leader" signal="SHOUT" while="leading" timeout="30"/>
  <step action="march" by="Leader" signal="MARCH" while="leading" timeout="40"/>
  <step action="pop-smoke" by="Leader" signal="SCREEN" while="leading" time="2"/>
  <step action="parley" by="Leader" signal="PARLEY" while="leading" timeout="90"/>
  <step action="untie" by="Envoy" signal="UNTIE" time="4"/>
  <step action="walk-out" by="Envoy" signal="LEAVE_FOR" timeout="40"/>

  <act action="breach" to="Door" signal="BREACH" real="y" hint="URGE" every="25" fallback="OPEN" after="60"/>
  <act action="find" to="Trainee" signal="FIND" real="y" hint="URGE" every="20" fallback="TOO_SLOW" after="90"/>
  <act action="shoot-fusebox" to="Fusebox" signal="HIT"/>
  <act action="shoot-leader" to="Leader" signal="HIT"/>
  <act action="shoot-envoy" to="Envoy" signal="HIT"><failure action="duck" signal="DUCK"/></act>

  <!-- How it is told. -->
  <beat action="brief" shot="shot-reverse-shot" subject="Instructor" other="Trainee" place="yard" interest="2"/>
  <beat action="breach" shot="tracking" subject="Trainee" place="yard"/>
  <beat action="march" shot="tracking" subject="Leader" place="from" line="moving" speaker="Instructor"/>
  <beat action="pop-smoke" shot="tracking" subject="Leader" line="smoke" speaker="Instructor"/>
  <beat action="find" shot="tracking" subject="Trainee"/>
  <beat action="parley" shot="shot-reverse-shot" subject="Leader" other="Trainee" interest="2"/>
  <beat action="untie" shot="over-the-shoulder" subject="Envoy" other="Trainee" interest="2" line="thanks" speaker="Envoy"/>
  <beat action="walk-out" shot="tracking" subject="Envoy" place="from"/>
</story>

<agent name="Camera"><camera/></agent>

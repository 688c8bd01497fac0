<agent name="Shark"><var name="hunger" value="0"/></agent>
<agent name="A">
  <var name="t" value="a"/>
  <action signal="GO" params="p">
    <asl>
      <!-- error «Shark.hunger»: no script can write another agent's variables | send that agent a <communique>, and let its action do it -->
      Shark.hunger = 1;
      <!-- error «Shark.location»: no script can write another agent's variables -->
      Shark.location.x++;
      <!-- error «SENDER.hunger»: no script can write another agent's variables -->
      SENDER.hunger = 1;
      <!-- error «TICK»: TICK is read-only -->
      TICK = 1;
      <!-- error «STATE»: STATE is read-only | write <become state="…"/>, or %become(…) -->
      STATE = 'x';
      <!-- error «NOW»: NOW is read-only -->
      NOW.hour = 1;
      <!-- error «%abs(1)»: only a variable can be assigned to -->
      %abs(1) = 1;
      <!-- error «t[0]»: text has no such items to assign to -->
      t[0] = 'b';
      <!-- error «Shark»: Shark is an agent, so it cannot be assigned to -->
      Shark = 1;
      <!-- error «SELF»: SELF is a word of the language, so it cannot be a name -->
      for (var SELF in []) {}
    </asl>
    <!-- error «p»: p is a local, so a result cannot change it -->
    <result>p = 1</result>
    <!-- error «%log(1)»: a result can only assign | other statements go in <asl> -->
    <result>%log(1)</result>
    <!-- error «result»: a result needs an assignment, such as n = 1 -->
    <result/>
  </action>
</agent>

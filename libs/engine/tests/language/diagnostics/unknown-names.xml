<region name="reef" center="0 0 0" radius="1"/>
<function name="twice" params="n">return n * 2;</function>
<agent name="Fish" count="2"/>
<agent name="Shark"><var name="hunger" value="0"/><state name="calm"/></agent>
<agent name="A">
  <var name="friend" value="Shark"/>
  <action signal="GO">
    <asl>
      <!-- error «hunger»: no variable named hunger | did you mean Shark.hunger? -->
      %log(hunger);
      <!-- error «hello»: no variable named hello | declare it with <var>, or write 'hello' for the text -->
      %log(hello);
      <!-- error «self»: no variable named self | did you mean SELF? -->
      %log(self);
      <!-- error «Shrak»: no variable named Shrak | did you mean Shark? -->
      %log(Shrak.hunger + Shark.hunger);
      <!-- error «hungre»: Shark has no variable named hungre | did you mean hunger? -->
      %log(Shark.hungre);
      <!-- error «Fish»: Fish is a group, not one agent -->
      %log(Fish.location);
      <!-- error «Fish3»: no variable named Fish3 -->
      %log(%getDistance(Fish3, SELF));
      <!-- error «w»: a vector has no part named w -->
      %log(location.w);
      <!-- error «NOW»: NOW needs one of its parts -->
      <!-- error «hours»: NOW has no part named hours -->
      %log([NOW, NOW.hours]);
      <!-- error «'clam'»: Shark has no state named clam | did you mean calm? -->
      %log(Shark.STATE eq 'clam');
      <!-- error «'reeef'»: no region named reeef | did you mean reef? -->
      %log(%inRegion(SELF, 'reeef'));
      <!-- error «twise»: no function named twise | did you mean twice? -->
      <!-- error «abs»: no function named abs | did you mean %abs? -->
      %log(twise(1) + abs(1));
      <!-- error «%distance»: no system call named %distance | did you mean %getDistance? -->
      <!-- error «%twice»: no system call named %twice | did you mean twice, without the %? -->
      %log(%distance(SELF, Shark) + %twice(1));
      <!-- error «'Fisch'»: no agent or group named Fisch | did you mean Fish? -->
      %log(%near('Fisch', 1));
      { var inner = 1; }
      <!-- error «inner»: no variable named inner -->
      %log(inner);
    </asl>
    <!-- error «friend»: no agent or group named friend | for the agent that friend names, write {@friend} -->
    <communique to="friend" signal="GO"/>
    <!-- error «angry»: A has no state named angry -->
    <become state="angry"/>
  </action>
</agent>

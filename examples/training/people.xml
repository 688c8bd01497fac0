<function name="dress" params="model">
  %gfxcommand('system make {@SELF} as character');
  %gfxcommand('{@SELF} set character {@model}');
  %gfxcommand('world add agent {@SELF}');
  %gfxcommand('world show {@SELF}');
</function>
<function name="figure" params="colour">
  dress('person');
  %gfxcommand('{@SELF} set colour {@colour}');
</function>

<!-- Told to GO, it finds its way, and gets ARRIVED. -->
<agent name="Person" template="y" group="people targets">
  <var name="colour" value="white"/>
  <var name="speed" value="1500"/>
  <var name="standing" value="true"/>
  <var name="goal" value="0 0 0"/>
  <body radius="250" height="1800" eye="0 1650 0" solid="standing"/>
  <init><asl>figure(colour);</asl></init>
  <action signal="START"><gfxcommand keep="pose" hold="n">{@SELF} stop</gfxcommand></action>

  <action signal="GO" params="place">
    <guard>standing</guard>
    <asl>goal = place;</asl>
    <path reply="ROUTE" key="route" to="goal" ignore="'people'"/>
  </action>
  <action signal="ROUTE" params="status, route">
    <case>
      <guard>status eq 'ok'</guard>
      <follow points="route[2]" speed="speed" done="ARRIVED"/>
    </case>
    <case else="y"><communique to="{@SELF}" signal="GO" args="goal" after="1" key="route"/></case>
  </action>
  <action signal="ARRIVED"/>
  <action signal="INTERRUPTED"><asl>stand();</asl></action>

  <!-- The mediator sees HIT before the agent does. -->
  <action signal="WOUND"><communique to="{@SELF}" signal="HIT"/></action>

  <function name="stand">%cancel('route'); %cancel('cue'); %halt();</function>
  <function name="fall">
    stand();
    %hush();
    standing = false;
    %gfxcommand('{@SELF} play fall', keep='pose', hold=false);
    %send(Rifle, 'SCORE');
    note('down', 'hit');
  </function>
</agent>

<agent name="Instructor" like="Person">
  <var name="location" value="600 0 11300"/>
  <var name="orientation" value="-66 0 0"/>
  <var name="colour" value="#e8c547"/>
  <action signal="BRIEF">
    <say line="brief"/>
    <communique to="Trainee" signal="ANSWER"/>
  </action>
  <action signal="ANSWERED"><say line="go" done="BRIEFED"/></action>
  <action signal="BRIEFED"><finish/><communique to="Exercise" signal="BRIEFED"/></action>
  <action signal="ENOUGH"><guard>not %holds('briefed')</guard><hush/><finish/></action>
  <action signal="ADVISE" params="line"><say line="{@line}" expires="2"/></action>
  <action signal="POINT" params="room"><say line="hint-room" args="room" expires="2"/></action>
  <action signal="HIT"><say line="not-me" urgent="y"/><asl>note('foul', 'instructor');</asl></action>
  <action signal="JUDGE" params="verdict"><say line="verdict-{@verdict}" urgent="y"/></action>
</agent>

<agent name="Leader" like="Person">
  <var name="location" value="19000 0 10600"/>
  <var name="orientation" value="180 0 0"/>
  <var name="colour" value="#8e2f2f"/>
  <action signal="SHOUT"><say line="shout" done="ARRIVED"/></action>
  <action signal="MARCH">
    <communique to="Envoy" signal="GO" args="%vec(17600, 0, 900)"/>
    <communique to="{@SELF}" signal="GO" args="%vec(17000, 0, 2200)" after="1.2" key="cue"/>
  </action>
  <action signal="ARRIVED"><finish/></action>
  <action signal="SCREEN">
    <asl>orientation.yaw = bearing(%vec(14800, 0, 6000));</asl>
    <communique to="Canister" signal="LOB" args="location + %vec(0, 1500, 0), %forward(orientation)"/>
  </action>
  <action signal="PARLEY">
    <guard>%inRegion(Trainee, store)</guard>
    <asl>orientation.yaw = bearing(Trainee.location);</asl>
    <communique to="Exercise" signal="CUT_SCENE"/>
    <say line="threat" urgent="y"/>
    <communique to="Trainee" signal="DEMAND"/>
  </action>
  <action signal="DEMANDED"><say line="yield" done="ARRIVED"/></action>
  <action signal="INTERRUPTED"><hush/></action>
  <action signal="HIT"><asl>fall();</asl></action>
</agent>

<agent name="Envoy" like="Person">
  <var name="location" value="17200 0 10900"/>
  <var name="orientation" value="160 0 0"/>
  <var name="colour" value="#f0f0f0"/>
  <action signal="UNTIE">
    <asl>stand(); orientation.yaw = bearing(Trainee.location);</asl>
    <communique to="Exercise" signal="CUT_SCENE"/>
  </action>
  <action signal="LEAVE_FOR">
    <asl>speed = 2600;</asl>
    <communique to="{@SELF}" signal="GO" args="%vec(800, 0, 6600)"/>
  </action>
  <action signal="ARRIVED"><guard>%inRegion(SELF, yard)</guard><finish/></action>
  <action signal="HIT"><asl>fall();</asl></action>
  <action signal="DUCK"><say line="duck" urgent="y"/><asl>note('foul', 'envoy');</asl></action>
</agent>

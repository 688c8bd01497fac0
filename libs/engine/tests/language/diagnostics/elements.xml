<show>
  <!-- error «agnet»: unknown element <agnet> | did you mean <agent>? -->
  <agnet name="Shark"/>
  <!-- error «banana»: unknown element <banana> -->
  <banana/>
  <!-- error «var»: <var> cannot be inside <show> | it goes inside <agent> -->
  <var name="n" value="1"/>
  <!-- error «colour»: <agent> has no attribute colour | it takes name, type, count, template, like, group -->
  <agent name="A" colour="red">
    <!-- error «vra»: unknown element <vra> | did you mean <var>? -->
    <vra name="depth" value="0"/>
    <!-- error «acton»: unknown element <acton> | did you mean <action>? -->
    <acton signal="UP">
      <!-- error «dpeth»: no variable named dpeth | did you mean depth? -->
      <asl>dpeth++;</asl>
    </acton>
    <!-- error «singal»: <action> has no attribute singal | did you mean signal? -->
    <action singal="DOWN">
      <!-- error «depth = 1»: text cannot be inside <action> | statements go in <asl>…</asl> -->
      depth = 1
      <communique to="A" signal="UP" args="depth, Shark.location"/>
      <communique to="A" signal="DOWN"/>
      <!-- error «wait»: <wait> needs time="…" -->
      <wait/>
    </action>
    <!-- error «enter»: <enter> cannot be inside <agent> | it goes inside <state> -->
    <enter/>
    <reflex>
      <case/>
      <!-- error «asl»: <asl> is outside the cases | put it in a <case>; one with no guard always runs -->
      <asl/>
    </reflex>
  </agent>
</show>
<!-- error «show»: a file can hold only one <show> -->
<show/>

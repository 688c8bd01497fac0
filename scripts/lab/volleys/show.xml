<show name="Volleys">
  <scene file="wall.obj" units="m"/>

  <!-- The guns fire again only when every shot has landed. So they keep APEs busy at the APEs' own
       pace, however slow the machine, and stop for good if one request is lost. -->
  <agent name="Gun" count="16">
    <var name="awaited" value="0"/>
    <trigger time="0.1" repeat="y">
      <guard>awaited le 0 and %hasService('trajectory')</guard>
      <asl>awaited += 16;</asl>
      <trajectory reply="STRUCK" to="%vec(0, 0, 5000)" timeout="60"/>
    </trigger>
    <action signal="STRUCK" params="status, hits">
      <guard>status eq 'ok' and %length(hits) eq 1</guard>
      <asl>awaited -= 1;</asl>
      <communique to="Gun" signal="LANDED"/>
    </action>
    <action signal="LANDED">
      <asl>awaited -= 1;</asl>
    </action>
  </agent>

  <agent name="Trainee">
    <action signal="FIRE">
      <trajectory reply="STRUCK" to="%vec(0, 0, 5000)" timeout="60"/>
    </action>
    <action signal="STRUCK" params="status, hits">
      <syscommand>log the shot was {@status}</syscommand>
    </action>
  </agent>
</show>

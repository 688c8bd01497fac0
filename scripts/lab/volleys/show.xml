<show name="Volleys">
  <scene file="wall.obj" units="m"/>

  <!-- The guns fire again only when every shot has landed. So they keep APEs busy at the APEs' own
       pace, however slow the machine, and stop for good if one request is lost. -->
  <agent name="Gun" count="16">
    <var name="landed" value="0"/>
    <trigger time="0.1" repeat="y">
      <guard>landed eq 0 and %hasService('trajectory')</guard>
      <result>landed = -16</result>
      <trajectory reply="STRUCK" to="%vec(0, 0, 5000)" timeout="60"/>
    </trigger>
    <action signal="STRUCK" params="status, hits">
      <guard>status eq 'ok' and %length(hits) eq 1</guard>
      <communique to="Gun" signal="LANDED"/>
    </action>
    <action signal="LANDED">
      <result>landed = landed + 1</result>
    </action>
  </agent>
</show>

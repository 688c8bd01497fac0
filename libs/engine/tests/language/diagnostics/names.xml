<agent name="Rover">
  <var name="depth" value="0"/>
  <reflex>
    <!-- error «dpeth»: no variable named dpeth | did you mean depth? -->
    <guard>1 &lt; dpeth</guard>
    <!-- error «Rovr»: no agent or group named Rovr | did you mean Rover? -->
    <!-- warning «UP»: no action takes the signal UP -->
    <communique to="Rovr" signal="UP"/>
  </reflex>
</agent>

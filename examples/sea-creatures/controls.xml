<!-- An input that names no agent comes here: a trackball's, or a stage's keys, pointer and gamepad. -->
<agent name="SYSTEM">
  <action signal="TRACKBALL" params="dx dy">
    <communique to="Rover" signal="TRACKBALL" args="dx, dy"/>
  </action>
  <action signal="UP"><communique to="Rover" signal="UP"/></action>
  <action signal="DOWN"><communique to="Rover" signal="DOWN"/></action>

  <action signal="STEER" params="x y"><communique to="Rover" signal="STEER" args="x, y"/></action>
  <action signal="DRAG" params="dx dy">
    <communique to="Rover" signal="TRACKBALL" args="dx, -2 * dy"/>
  </action>

  <action signal="KEY_DOWN" params="key"><asl>press(key, 1);</asl></action>
  <action signal="KEY_UP" params="key"><asl>press(key, 0);</asl></action>
  <action signal="BUTTON_DOWN" params="button"><asl>press('pad ' + button, 1);</asl></action>
  <action signal="BUTTON_UP" params="button"><asl>press('pad ' + button, 0);</asl></action>

  <function name="press" params="key down">
    if (%contains(['e', 'Space', 'PageUp', 'pad a', 'pad up'], key)) %send(Rover, 'LIFT', down);
    if (%contains(['q', 'PageDown', 'pad b', 'pad down'], key)) %send(Rover, 'LIFT', -down);
    if (%contains(['v', 'pad y'], key) and down eq 1) %send(Hud, 'VIEW');
  </function>
</agent>

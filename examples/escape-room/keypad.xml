<agent name="Keypad" group="Room">
  <var name="code" value="0451"/> <!-- The leading zero makes it text. -->
  <var name="typed" value="" type="text"/>

  <state name="off">
    <action signal="PLAY"><become state="on"/></action>
  </state>

  <state name="on">
    <action signal="KEY" params="key">
      <asl>
        typed += key;
        if (key eq '*') {
          typed = '';
        } else if (typed eq code) {
          %send(Reveal, 'SOLVED');
          %become('solved');
        } else if (%length(typed) ge %length(code)) {
          typed = '';
          %audcommand('{@SELF} play wrong.wav', hold=false);
        }
      </asl>
    </action>
    <action signal="OVER"><become state="off"/></action>
  </state>

  <state name="solved"/>
</agent>

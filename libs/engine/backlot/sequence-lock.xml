<part>
  <doc>
    Opens when keys, buttons or props come in the right order.

    It takes `KEY key`. Its states are `off`, `on` and `solved`, and `start` arms it again. `typed` is
    the list of keys so far.
  </doc>
  <example><![CDATA[
    <agent name="Keypad">
      <use part="sequence-lock" code="0451"/>
      <action signal="SOLVED"><gfxcommand>hud text "It opens"</gfxcommand></action>
    </agent>
  ]]></example>

  <param name="code" type="text">A key for each character; or, if it has spaces, for each word.</param>
  <param name="judge" type="text" default="whole" form="whole each rolling">
    `whole` judges a try at its last key, and `each` at its first wrong one. `rolling` never
    refuses, and opens when the latest keys are right.
  </param>
  <param name="clear" type="text" default="*">The key that starts a try again.</param>
  <param name="patience" type="number" default="0" min="0">Seconds with no key after which a try is dropped; 0 for never.</param>
  <param name="penalty" type="number" default="0" min="0">Seconds after a wrong try in which keys do nothing.</param>
  <param name="start" type="signal" default="START">Arms it.</param>
  <param name="stop" type="signal" default="OVER">Switches it off, unless it is solved.</param>
  <param name="solve" type="signal" default="SOLVE">Opens it with no keys, as an operator might.</param>
  <param name="tell" type="agent" default="{@SELF}">Who hears of tries.</param>
  <param name="done" type="signal" default="SOLVED">Sent for the right one.</param>
  <param name="wrong" type="signal" default="WRONG">Sent for a wrong one.</param>
  <param name="sound" type="text" default="">A file to play for a wrong one.</param>

  <var name="typed" value="[]"/>

  <function name="codeKeys">
    return %contains(code, ' ') ? %split(code) : %split(code, '');
  </function>

  <function name="refuseKeys">
    typed = [];
    if (sound ne '') %audcommand('{@SELF} play {@sound}', hold=false);
    if (penalty gt 0) %send(SELF, 'TRY_OVER', after=penalty, key='penalty');
    %send(tell, wrong);
  </function>

  <state name="off">
    <action signal="{@start}"><become state="on"/></action>
  </state>

  <state name="on">
    <enter><asl>typed = [];</asl></enter>
    <action signal="KEY" params="pressed">
      <guard>typed ne codeKeys() and (penalty eq 0 or %timeLeft('penalty') eq 0)</guard>
      <asl>
        var keys = codeKeys();
        var key = %text(pressed);
        typed = key eq clear and not %contains(keys, key) ? [] : %append(typed, key);
        if (judge eq 'rolling') typed = %slice(typed, -%length(keys));
        if (patience gt 0) %send(SELF, 'TRY_OVER', after=patience, key='patience');
        if (typed eq keys) {
          %send(tell, done);
          %become('solved');
        } else if (judge eq 'whole' and %length(typed) ge %length(keys)) {
          refuseKeys();
        } else if (judge eq 'each' and typed ne %slice(keys, 0, %length(typed))) {
          refuseKeys();
        }
      </asl>
    </action>
    <action signal="{@solve}"><asl>%send(tell, done); %become('solved');</asl></action>
    <action signal="TRY_OVER"><asl>typed = [];</asl></action>
    <action signal="{@stop}"><become state="off"/></action>
  </state>

  <state name="solved">
    <action signal="{@start}"><become state="on"/></action>
  </state>
</part>

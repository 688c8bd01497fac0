<const name="CODE" value="1234"/>
<agent name="Keypad">
  <!-- warning «CODE»: this is the text CODE, not its value | for the constant, write {@CODE} -->
  <use part="sequence-lock" code="CODE"/>
</agent>
<agent name="Safe"><use part="sequence-lock" code="{@CODE}"/></agent>

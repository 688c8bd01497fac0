<agent name="A">
  <!-- warning «0,5»: this is read as text | a number has a point before its fraction, as in 0.5, and no commas | if it is meant as text, add type="text" -->
  <var name="speed" value="0,5"/>
  <!-- warning «[red, blue]»: this is read as text -->
  <var name="colours" value="[red, blue]"/>
  <!-- warning «[1, 2»: this is read as text -->
  <var name="open" value="[1, 2"/>
  <var name="prize" value="1,000"/>
  <var name="score" value="0,5" type="text"/>
  <init><asl>%log([speed, colours, open]);</asl></init>
</agent>
<!-- expect
0 A log ['0,5', '[red, blue]', '[1, 2']
-->

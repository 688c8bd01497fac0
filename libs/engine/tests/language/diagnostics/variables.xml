<agent name="A">
  <!-- error «var»: a needs a value or a type -->
  <var name="a"/>
  <!-- error «numbr»: no type named numbr | did you mean number? -->
  <var name="b" type="numbr"/>
  <!-- error «string»: no type named string | the types are number, text, bool, vector and list -->
  <var name="c" type="string" value="x"/>
  <!-- error «0,5»: expected a number, found "0,5" | a number has a point before its fraction, as in 0.5, and no commas -->
  <var name="d" type="number" value="0,5"/>
  <!-- error «1 2»: expected a list, as in [1, 'a'] -->
  <var name="e" type="list" value="1 2"/>
  <!-- error «1, 2, 3»: expected three numbers, found "1, 2, 3" -->
  <var name="location" value="1, 2, 3"/>
  <!-- error «orientation»: orientation is always a vector -->
  <var name="orientation" type="number"/>
  <!-- error «my name»: "my name" is not a name: it has ' ' in it -->
  <var name="my name" value="1"/>
  <!-- error «2nd»: "2nd" is not a name: it must start with a letter -->
  <var name="2nd" value="1"/>
  <!-- error «TICK»: TICK is a word of the language, so it cannot be a name -->
  <var name="TICK" value="1"/>
  <!-- error «name»: a name cannot be empty -->
  <var name="" value="1"/>
  <init><asl>%log([a, b, c, d, e]);</asl></init>
</agent>

<agent name="A">
  <!-- error «var»: the tag <var> is never finished -->
  <var name="n" value="0"
  <reflex><asl>n++;</asl></reflex>
</agent>

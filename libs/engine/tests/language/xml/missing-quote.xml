<agent name="A">
  <init><communique to="B" signal="GO" args="n"/></init>
  <!-- error «var»: the tag <var> is never finished | look for a missing quote or > -->
  <var name="n value="0"/>
  <var name="m" value="0"/>
</agent>
<agent name="B"><action signal="GO"/></agent>

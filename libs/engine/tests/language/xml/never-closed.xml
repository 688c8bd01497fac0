<agent name="A">
  <!-- error «var»: <var> is never closed | add </var>, or end the tag with /> -->
  <var name="n" value="0">
  <var name="m" value="0"/>
  <action signal="GO">
    <!-- error «guard»: <guard> is never closed -->
    <guard>n eq m
    <!-- error «wait»: <wait> is never closed -->
    <wait time="1">
    <asl>n++;</asl>
  </action>
  <!-- error «reflex»: <reflex> is never closed -->
  <reflex>
    <communique to="B" signal="GO"/>
  <reflex/>
</agent>
<!-- error «agent»: <agent> is never closed -->
<agent name="B">
  <action signal="GO"/>
<agent name="C"><init><asl>%log(B.location);</asl></init></agent>

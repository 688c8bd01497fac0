<agent name="A">
  <function name="hail" params="loud">
    if (not loud) return;
    %gfxcommand('hail');
    %send(signal='BACK');
  </function>
  <action signal="GO">
    <asl>hail(false); hail(true); %log(hail(false));</asl>
  </action>
</agent>
<agent name="B">
  <init><communique to="A" signal="GO"/></init>
  <action signal="BACK"><syscommand>log back</syscommand></action>
</agent>
<!-- expect
1 A gfx hail
1 A error «hail(false));»: this function ended without returning a value
2 B log back
-->

<agent name="A">
  <init><communique to="B" signal="GO"/></init>
  <!-- error «<»: this comment is never closed -->
  <!-- B comes next
</agent>
<agent name="B"><action signal="GO"/></agent>

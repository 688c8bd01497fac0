<agent name="A">
  <!-- error «<»: this CDATA section is never closed | end it with ]]> -->
  <init><asl><![CDATA[ %log(1 < 2); ]></asl></init>
</agent>

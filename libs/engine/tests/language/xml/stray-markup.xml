<agent name="A">
  <!-- error «<»: this starts neither a comment nor CDATA -->
  <!- a comment with one dash ->
</agent>

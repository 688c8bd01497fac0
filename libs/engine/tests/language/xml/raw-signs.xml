<agent name="A">
  <var name="n" value="0"/>
  <!-- error «&»: XML does not allow a raw & | write and (for &&), or &amp;, or put the text in <![CDATA[ … ]]> -->
  <var name="title" value="Fish & Chips"/>
  <reflex>
    <!-- error «<»: XML does not allow a raw < | write lt (or le for <=), or &lt;, or put the text in <![CDATA[ … ]]> -->
    <guard>n < 1</guard>
    <!-- error «<»: XML does not allow a raw < -->
    <guard>0<n</guard>
    <!-- error «<»: XML does not allow a raw < -->
    <guard>n <= 1 and n > 0</guard>
    <!-- error «<»: XML does not allow a raw < -->
    <guard>0<n or 2>n</guard>
    <!-- error «&»: XML does not allow a raw & -->
    <!-- error «m»: no variable named m -->
    <guard>n eq 1 && m eq 2</guard>
    <!-- error «<»: XML does not allow a raw < -->
    <asl>for (var i = 0; i<n; i++) %log('it\'s');</asl>
    <!-- error «<»: XML does not allow a raw < -->
    <asl>n = n << 1;</asl>
    <!-- error «<»: XML does not allow a raw < -->
    <wait time="n < 1 ? 1 : 2"/>
    <!-- error «&nbsp;»: unknown entity &nbsp; -->
    <gfxcommand>say a&nbsp;b</gfxcommand>
  </reflex>
</agent>

<!-- error «A»: this value needs quotes -->
<agent name=A>
  <!-- error «1»: this value needs quotes -->
  <var value=1 name="n"/>
  <!-- error «“»: this value needs straight quotes, " or ' -->
  <var name=“m” value="1"/>
  <!-- error «VALUE»: value is given twice -->
  <var name="k" value="1" VALUE="2"/>
  <!-- error «repeat»: an attribute needs a value: name="value" -->
  <trigger repeat time="1">
    <asl>%log([n, m, k]);</asl>
  </trigger>
</agent>
<agent name="B"><init><asl>%log(A.n);</asl></init></agent>

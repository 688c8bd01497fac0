<agent name="Fish" count="20">
  <var name="n" value="0"/>
  <var name="saw" value="0"/>
  <reflex><asl>n += INDEX; saw = Fish5.n;</asl></reflex>
</agent>
<agent name="Judge">
  <trigger time="2 * DT">
    <asl>%log([Fish4.saw, Fish5.saw, Fish6.saw]);</asl>
    <syscommand>destroy Fish5</syscommand>
  </trigger>
</agent>
<!-- expect
2 Judge log [5, 10, 5]
3 Fish1 error «Fish5.n»: no agent named Fish5
-->

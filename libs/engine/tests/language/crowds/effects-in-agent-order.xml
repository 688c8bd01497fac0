<agent name="Fish" count="66">
  <reflex><guard>TICK eq 1 and INDEX mod 32 eq 1</guard><asl>var n = INDEX * 2; %log(n); %wait(0); %log(n + 1);</asl></reflex>
  <reflex><guard>TICK eq 1 and INDEX mod 64 le 1</guard><communique to="Net" signal="CAUGHT"/><gfxcommand>flash</gfxcommand></reflex>
</agent>
<agent name="Net"><action signal="CAUGHT"><asl>%log(SENDER);</asl></action></agent>
<!-- expect
1 Fish1 log 2
1 Fish1 gfx flash
1 Fish33 log 66
1 Fish64 gfx flash
1 Fish65 log 130
1 Fish65 gfx flash
2 Fish1 log 3
2 Fish33 log 67
2 Fish65 log 131
2 Net log Fish1
2 Net log Fish64
2 Net log Fish65
-->

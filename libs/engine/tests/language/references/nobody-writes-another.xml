<agent name="Fish" count="2">
  <var name="n" value="0"/>
  <action signal="START">
    <case><asl>Fish1.n = 5; %log(n);</asl></case>
    <case><asl>{@Fish{= 1}.location.x} = 5;</asl></case>
  </action>
</agent>
<!-- expect
0 Fish1 log 5
0 Fish2 error «Fish1.n = 5»: no script can write another agent's variables, and this is Fish1's
0 Fish2 error «{@Fish{= 1}»: no script can write another agent's variables, and this is Fish1's
-->

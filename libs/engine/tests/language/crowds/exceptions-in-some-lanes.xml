<agent name="Fish" count="20">
  <var name="before" value="0"/>
  <var name="after" value="0"/>
  <var name="next" value="0"/>
  <reflex>
    <guard>TICK eq 0</guard>
    <case><asl>before = 1; var d = INDEX mod 7 - 3; d = 12 / d; after = d;</asl></case>
    <case><guard>%sqrt(18 - INDEX) ge 0</guard><asl>next = 1;</asl></case>
  </reflex>
</agent>
<agent name="SYSTEM">
  <action signal="ERROR" params="code, who"><asl>%log([who, who.before, who.after, who.next]);</asl></action>
  <trigger time="DT"><asl>%log([Fish4.before, Fish4.after, Fish4.next]);</asl></trigger>
</agent>
<!-- expect
0 Fish3 error «12 / d»: division by zero
0 Fish19 error «%sqrt»: -1 has no square root
1 SYSTEM log ['Fish3', 1, 0, 1]
1 SYSTEM log ['Fish10', 1, 0, 1]
1 SYSTEM log ['Fish17', 1, 0, 1]
1 SYSTEM log ['Fish19', 1, 6, 0]
1 SYSTEM log ['Fish20', 1, 4, 0]
1 SYSTEM log [1, 12, 1]
-->

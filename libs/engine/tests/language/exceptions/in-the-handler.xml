<agent name="SYSTEM">
  <action signal="START"><asl>%log(1 / 0);</asl></action>
  <action signal="ERROR">
    <case><syscommand>log told</syscommand><asl>%log(2 / 0);</asl></case>
    <case><wait time="0"/><asl>%log(3 / 0);</asl></case>
  </action>
</agent>
<!-- expect
0 SYSTEM error «1 / 0»: division by zero
1 SYSTEM log told
1 SYSTEM error «2 / 0»: division by zero
2 SYSTEM error «3 / 0»: division by zero
-->

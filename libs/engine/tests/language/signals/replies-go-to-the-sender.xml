<agent name="Oracle">
  <action signal="ASK" params="n">
    <wait time="n * DT"/>
    <communique signal="ANSWER" args="n * 2"/>
  </action>
</agent>
<agent name="Pilgrim" count="2">
  <init><communique to="Oracle" signal="ASK" args="3 - INDEX"/></init>
  <action signal="ANSWER" params="n"><syscommand>log {@n}</syscommand></action>
</agent>
<agent name="SYSTEM"><action signal="ANSWER" params="n"><syscommand>log {@n}</syscommand></action></agent>
<!-- input
{"tick":5,"to":"Oracle","signal":"ASK","args":[1]}
-->
<!-- expect
3 Pilgrim2 log 2
4 Pilgrim1 log 4
7 SYSTEM log 2
-->

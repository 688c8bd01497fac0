<!-- No check can see a loop that goes through a script, but it is stopped too. -->
<causality chain="2" rate="60"/>
<event name="PING"/>
<context name="Ping"><when event="PING" to="A"/></context>
<law name="serve" on="Ping"><add event="PONG" to="A"/></law>
<agent name="A"><action signal="PONG"><communique to="A" signal="PING"/></action></agent>
<!-- input
{"tick":1,"to":"A","signal":"PING"}
-->
<!-- expect
2 A law by serve, Ping(A) gives PING to A, PONG to A
4 A law by serve, Ping(A) gives PING to A, PONG to A
5 SYSTEM error «Ping"><when»: at the limit of 2 context events in a chain, nothing follows from this PING
-->

<!-- Laws that feed each other are named, and stopped. -->
<causality chain="3" rate="60"/>
<!-- warning «Ping»: this can feed itself for ever: Ping → PONG by the law serve → Pong → PING by the law return → Ping | a chain is stopped after 3 context events -->
<context name="Ping"><when event="PING" to="A"/></context>
<context name="Pong"><when event="PONG" to="A"/></context>
<law name="serve" on="Ping"><add event="PONG" to="A"/></law>
<law name="return" on="Pong"><add event="PING" to="A"/></law>
<agent name="A"/>
<!-- input
{"tick":1,"to":"A","signal":"PING"}
-->
<!-- expect
2 A law by serve, Ping(A) gives PING to A, PONG to A
3 A law by return, Pong(A) gives PONG to A, PING to A
4 A law by serve, Ping(A) gives PING to A, PONG to A
4 SYSTEM error «Pong"><when»: at the limit of 3 context events in a chain, nothing follows from this PONG
-->

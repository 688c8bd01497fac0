<!-- A context's events come in order, in time, across samples, and each counts once. -->
<event name="LIFT" params="what"/>
<event name="DROP" params="who"/>
<context name="Throw" within="0.1">
  <role name="ball" of="Ball"/>
  <when event="LIFT" to="Hand" args="ball"/>
  <when event="DROP" to="ball" args="Hand"/>
  <then event="THROWN" to="ball"/>
</context>
<law name="twice" on="Throw"><add event="THROWN" to="Hand"/></law>
<agent name="Hand">
  <action signal="LIFT"><syscommand>log lifts</syscommand></action>
  <action signal="THROWN"><syscommand>log has thrown</syscommand></action>
  <action signal="GO" params="ball"><asl>%send(ball, 'DROP', SELF);</asl></action>
</agent>
<agent name="Ball" count="2">
  <action signal="DROP"><syscommand>log dropped by {@SENDER}</syscommand></action>
  <action signal="THROWN"><syscommand>log flies</syscommand></action>
</agent>
<!-- run ticks=40 -->
<!-- input
{"tick":1,"to":"Hand","signal":"GO","args":["Ball1"]}
{"tick":4,"to":"Hand","signal":"LIFT","args":["Ball1"]}
{"tick":7,"to":"Hand","signal":"GO","args":["Ball2"]}
{"tick":8,"to":"Hand","signal":"GO","args":["Ball1"]}
{"tick":9,"to":"Hand","signal":"GO","args":["Ball1"]}
{"tick":20,"to":"Hand","signal":"LIFT","args":["Ball2"]}
{"tick":26,"to":"Hand","signal":"GO","args":["Ball2"]}
-->
<!-- expect
2 Ball1 log dropped by Hand
6 Hand log lifts
8 Ball2 log dropped by Hand
10 Ball1 law by twice, Throw(Ball1, Hand) gives DROP to Ball1, THROWN to Ball1, THROWN to Hand
10 Hand log has thrown
10 Ball1 log dropped by Hand
10 Ball1 log flies
10 Ball1 log dropped by Hand
21 Hand log lifts
27 Ball2 log dropped by Hand
-->

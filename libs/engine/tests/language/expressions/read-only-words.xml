<show rate="4">
  <agent name="A">
    <action signal="START"><syscommand>log {@SELF} {@SENDER} ({@STATE}) {@B.STATE} {@DT}</syscommand></action>
    <action signal="HI"><syscommand>log {@SENDER} {@SENDER.location} at {@TICK} or {@CLOCK}</syscommand></action>
  </agent>
  <agent name="B">
    <var name="location" value="1 2 3"/>
    <state name="shy">
      <trigger time="1"><communique to="A" signal="HI"/><syscommand>log {@SENDER} {@STATE}</syscommand></trigger>
    </state>
  </agent>
</show>
<!-- input
{"tick":2,"to":"A","signal":"HI"}
-->
<!-- expect
0 A log A SYSTEM () shy 0.25
2 A log SYSTEM 0 0 0 at 2 or 0.5
4 B log SYSTEM shy
5 A log B 1 2 3 at 5 or 1.25
-->

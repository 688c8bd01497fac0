<show rate="1">
  <agent name="A" count="2">
    <action signal="START">
      <case><wait time="3" key="cue"/><syscommand>log wait 1</syscommand></case>
      <case><wait time="4" key="cue"/><syscommand>log wait 2</syscommand></case>
      <case><wait time="4" key="other{@INDEX}"/><syscommand>log other</syscommand></case>
      <case><communique to="SELF" signal="LATE" after="5" key="cue"/></case>
    </action>
    <action signal="LATE"><syscommand>log late</syscommand></action>
    <action signal="CUT">
      <cancel key="cue"/>
      <syscommand>log {= %timeLeft('cue')} {= %timeLeft('other1')}</syscommand>
    </action>
  </agent>
</show>
<!-- input
{"tick":3,"to":"A1","signal":"CUT"}
-->
<!-- expect
3 A1 log 0 1
3 A2 log wait 1
4 A1 log other
4 A2 log wait 2
4 A2 log other
5 A2 log late
-->

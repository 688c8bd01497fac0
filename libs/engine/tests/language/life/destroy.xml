<show rate="1">
  <agent name="Fish" count="2">
    <var name="size" value="1"/>
    <action signal="START"><wait time="3"/><syscommand>log waited</syscommand></action>
    <action signal="HI"><syscommand>log hi</syscommand></action>
    <action signal="DIE">
      <syscommand>destroy {@SELF}</syscommand>
      <communique to="Shark" signal="BYE"/>
      <communique to="Shark" signal="BYE" after="2"/>
      <syscommand>log last words</syscommand>
    </action>
  </agent>
  <agent name="Shark">
    <trigger time="1"><communique to="Fish1" signal="HI"/></trigger>
    <action signal="BYE">
      <communique signal="HI"/>
      <communique to="Fish" signal="HI"/>
      <syscommand>destroy Fish1</syscommand>
      <syscommand>log {@SENDER} is gone</syscommand>
      <syscommand>log {@Fish1.size}</syscommand>
    </action>
    <trigger time="5"><syscommand>destroy *</syscommand></trigger>
  </agent>
  <agent name="SYSTEM"><trigger time="6"><asl>%log(%members('*'));</asl></trigger></agent>
</show>
<!-- input
{"tick":1,"to":"Fish1","signal":"DIE"}
{"tick":4,"to":"Fish1","signal":"HI"}
-->
<!-- expect
1 Fish1 log last words
2 Shark log Fish1 is gone
2 Shark error «Fish1.size»: no agent named Fish1
3 Fish2 log hi
3 Fish2 log waited
6 SYSTEM log ['SYSTEM']
-->

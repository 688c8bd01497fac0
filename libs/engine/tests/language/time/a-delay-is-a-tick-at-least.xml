<show rate="10">
  <agent name="A">
    <var name="past" value="-5"/>
    <action signal="START">
      <communique to="A" signal="NOW" after="0"/>
      <wait time="0"/><syscommand>log zero</syscommand>
      <wait time="0.001"/><syscommand>log tiny</syscommand>
      <wait time="past"/><syscommand>log negative</syscommand>
      <wait time="0.11"/><syscommand>log just over one</syscommand>
    </action>
    <action signal="NOW"><syscommand>log signal</syscommand></action>
  </agent>
</show>
<!-- expect
1 A log signal
1 A log zero
2 A log tiny
3 A log negative
5 A log just over one
-->

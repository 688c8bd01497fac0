<!-- run ticks=14 -->
<show rate="10">
  <agent name="Duck">
    <var name="location" value="-5000 0 3000"/>
    <var name="linearVelocity" value="10000 0 0"/>
    <body radius="400"/>
  </agent>
  <agent name="Decoy" template="y"><var name="location" value="0 0 1000"/><body radius="100"/></agent>
  <agent name="Gun">
    <trigger time="0.6"><syscommand>spawn Decoy</syscommand></trigger>
    <trigger time="0.8">
      <trajectory reply="HIT"/>
      <trajectory reply="HIT" ago="0.3"/>
      <trajectory reply="HIT" ago="0.5"/>
      <trajectory reply="HIT" ago="0.6"/>
    </trigger>
    <action signal="HIT" params="status, hits"><asl>%log(%length(hits) gt 0 ? hits[0][0] : 'nothing');</asl></action>
  </agent>
</show>
<!-- expect
8 Gun error «trajectory reply="HIT" ago="0.6"»: ago must be from 0 to 0.5 seconds
9 Gun log Decoy1
9 Gun log Duck
9 Gun log nothing
-->

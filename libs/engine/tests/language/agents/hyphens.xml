<agent name="front-door">
  <var name="open" value="true"/>
  <action signal="knock.twice"><syscommand>log {@SENDER} knocks</syscommand></action>
</agent>
<agent name="A">
  <init>
    <guard>{@front-door.open}</guard>
    <communique to="front-door" signal="knock.twice"/>
  </init>
</agent>
<!-- expect
1 front-door log A knocks
-->

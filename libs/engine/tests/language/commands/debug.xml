<show rate="1">
  <agent name="A">
    <init><syscommand>debug on</syscommand><communique to="A" signal="HI" args="1"/></init>
    <action signal="HI"><wait time="1"/><become state="b"/></action>
    <trigger time="4"><syscommand>debug off</syscommand><communique to="A" signal="HI"/></trigger>
    <state name="a"/>
    <state name="b"/>
  </agent>
</show>
<!-- expect
1 A debug «action signal»: takes HI [1] from A
2 A debug «action signal»: goes on after a wait
3 A debug «A">»: enters b
4 A debug «trigger»: fires
-->

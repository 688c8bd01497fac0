<show rate="1">
  <agent name="A">
    <var name="own" value="0"/>
    <action signal="GO" params="name">
      <asl>
        var n = 1.5, b = true, v = %vec(1, 2, 3), l = [name], any;
        own++;
        { var n = 'inner'; %wait(2); %log(n); }
      </asl>
      <wait time="1"/>
      <asl>%log([name, n, b, v, l, any, own]);</asl>
    </action>
  </agent>
</show>
<!-- input
{"tick":0,"to":"A","signal":"GO","args":["x"]}
{"tick":1,"to":"A","signal":"GO","args":["y"]}
-->
<!-- expect
2 A log inner
3 A log inner
3 A log ['x', 1.5, true, 1 2 3, ['x'], 0, 2]
4 A log ['y', 1.5, true, 1 2 3, ['y'], 0, 2]
-->

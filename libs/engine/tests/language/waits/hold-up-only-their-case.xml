<show rate="1">
  <agent name="A">
    <action signal="START">
      <case><wait time="2"/><syscommand>log first</syscommand></case>
      <case><syscommand>log second</syscommand><wait time="2"/><syscommand>log second again</syscommand></case>
      <case><wait time="1"/><asl>%log(1 / 0);</asl><syscommand>log never</syscommand></case>
      <case><syscommand>log fourth</syscommand></case>
    </action>
    <reflex><guard>TICK ge 5 and TICK le 6</guard><asl>var began = TICK; %wait(2); %log(began);</asl></reflex>
  </agent>
</show>
<!-- expect
0 A log second
0 A log fourth
1 A error «1 / 0»: division by zero
2 A log first
2 A log second again
7 A log 5
8 A log 6
-->

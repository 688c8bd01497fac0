<agent name="A">
  <var name="x" value="own"/>
  <action signal="START">
    <case>
      <asl>
        var x = x + '!';
        { var x = 1; x += '2'; %log(x); }
        var any;
        any = 'text'; any = [any];
        var t = 'a';
        t = 5;
      </asl>
      <syscommand>log {= [x, any, t]}</syscommand>
      <asl>x += '?'; %log(x);</asl>
    </case>
    <case><syscommand>log {@x}</syscommand></case>
  </action>
</agent>
<!-- expect
0 A log 3
0 A log ['own!', ['text'], '5']
0 A log own!?
0 A log own
-->

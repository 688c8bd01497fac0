<show rate="10">
  <client name="wall" kind="gfx"/>
  <agent name="A">
    <action signal="START">
      <asl>
        %gfxcommand('a', to='wall', hold=false); %audcommand('b', done='DONE'); %sfxcommand('c', hold=true);
        %command('dmx', 'd {@TICK}');
        %send(SELF, 'LATE', 1, 'x', after=0.3);
        %send(SELF, 'LATE', 2, 'y', after=0.2, key='k'); %cancel('k');
        %wait(0.5); %become('on'); %syscommand('log e');
      </asl>
    </action>
    <action signal="DONE" params="how"><asl>%log(how);</asl></action>
    <action signal="LATE" params="n, t"><asl>%log([n, t]);</asl></action>
    <state name="off"/>
    <state name="on"><enter><asl>%log(STATE);</asl></enter></state>
  </agent>
</show>
<!-- expect
{"tick":0,"agent":"A","kind":"gfx","to":"wall","hold":false,"text":"a","words":["a"]}
0 A aud b
{"tick":0,"agent":"A","kind":"sfx","to":"*","hold":true,"text":"c","words":["c"]}
0 A dmx d 0
1 A log ok
3 A log [1, 'x']
5 A log e
6 A log on
-->

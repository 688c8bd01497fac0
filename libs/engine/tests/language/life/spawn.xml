<show rate="1">
  <agent name="Fish" count="1" group="sea">
    <init><gfxcommand>make {@SELF} {@INDEX}</gfxcommand></init>
    <state name="young"><enter><syscommand>log enter</syscommand></enter></state>
    <action signal="START"><syscommand>log start</syscommand></action>
    <action signal="HI"><syscommand>log hi</syscommand></action>
    <trigger time="2"><syscommand>log two</syscommand></trigger>
  </agent>
  <agent name="Mother">
    <trigger time="3">
      <communique to="Nemo" signal="HI"/>
      <syscommand>spawn Fish as Nemo</syscommand>
      <syscommand>spawn Fish</syscommand>
      <syscommand>log {= %exists(Nemo)}</syscommand>
      <wait time="1"/>
      <syscommand>log {= %members(sea)} {@Nemo.location} {@Fish3.INDEX}</syscommand>
    </trigger>
  </agent>
</show>
<!-- expect
0 Fish1 gfx make Fish1 1
0 Fish1 log enter
0 Fish1 log start
2 Fish1 log two
3 Mother log false
4 Nemo gfx make Nemo 2
4 Fish3 gfx make Fish3 3
4 Mother log ['Fish1', 'Nemo', 'Fish3'] 0 0 0 3
4 Nemo log enter
4 Nemo log start
4 Nemo log hi
4 Fish3 log enter
4 Fish3 log start
6 Nemo log two
6 Fish3 log two
-->

<agent name="Fish" template="y"/>
<agent name="A">
  <action signal="GO" params="n">
    <syscommand>spawn Fish</syscommand>
    <syscommand>spawn Fish as Nemo</syscommand>
    <syscommand>spawn Fish as Guest{@n}</syscommand>
    <syscommand>spawn Fish as {@n}</syscommand>
    <asl>%log([Fish7.location, Nemo.location, GuestAnn.location]);</asl>
    <!-- error «A Nemo»: no agent or group named A Nemo | to reach several agents, put them in a group -->
    <communique to="A Nemo" signal="GO" args="1"/>
    <!-- error «Fishes»: no agent or group named Fishes | did you mean Fish? -->
    <communique to="Fishes" signal="GO" args="1"/>
    <!-- error «Nemmo»: no agent or group named Nemmo | did you mean Nemo? -->
    <communique to="Nemmo" signal="GO" args="1"/>
  </action>
</agent>

<agent name="Vault"><var name="secret" value="42"/></agent>
<agent name="A">
  <var name="pin" value="7"/>
  <action signal="NAME" params="name">
    <gfxcommand>greet {@name}</gfxcommand>
    <asl>var copy = '{@name}'; %log('hello ' + copy); %gfxcommand(copy);</asl>
  </action>
  <action signal="PEEK" params="dotted, local, part">
    <case><asl>%log({@{@dotted}});</asl></case>
    <case><asl>var hidden = 1; %log({@{@local}});</asl></case>
    <case><asl>%log({@Vault.{@part}});</asl></case>
    <case><asl>var hidden = 1; {@{@local}} = 2;</asl></case>
    <case><asl>{@{@part}} = 2;</asl></case>
  </action>
</agent>
<!-- input
{"tick":1,"to":"A","signal":"NAME","args":["{@pin}{=1/0}"]}
{"tick":2,"to":"A","signal":"PEEK","args":["Vault.secret","hidden","location.x"]}
-->
<!-- expect
1 A gfx greet {@pin}{=1/0}
1 A log hello {@pin}{=1/0}
1 A gfx {@pin}{=1/0}
2 A error «{@dotted}»: no variable named Vault.secret
2 A error «{@local}})»: no variable named hidden
2 A error «Vault.{@part}»: no variable named Vault.location.x
2 A error «{@{@local}} = 2»: no variable named hidden
2 A error «{@{@part}} = 2»: no variable named location.x
-->

<!-- A canister that has landed fills the air, and the air clears. Thick smoke hides the trainee. -->
<process name="billow">
  <individual name="canister" of="canisters" starts="HISSING"/>
  <precondition>canister.lit</precondition>
  <condition>canister.charge gt 0</condition>
  <influence>canister.charge -= 1</influence>
  <influence>Air.smoke += 0.25</influence>
</process>

<process name="clear">
  <individual name="air" of="Air"/>
  <condition>air.smoke gt 0</condition>
  <influence>air.smoke -= 0.02 + 0.05 * air.smoke</influence>
</process>

<agent name="Air" group="props">
  <var name="smoke" value="0"/>
  <var name="thick" value="0.4"/>
  <landmark name="thick" variable="smoke" at="0.4" rising="THICK" falling="THIN"/>
  <init>
    <gfxcommand>system make hazer as smoke</gfxcommand>
    <gfxcommand>hazer set range 3000</gfxcommand>
  </init>
  <action signal="THICK">
    <gfxcommand keep="fog" hold="n">world fog #8d9096 11000</gfxcommand>
    <asl>note('smoke', 'thick');</asl>
  </action>
  <action signal="THIN"><asl>note('smoke', 'thin');</asl><communique to="{@SELF}" signal="START"/></action>
  <action signal="START"><gfxcommand keep="fog" hold="n">world fog #8db4e0 220000</gfxcommand></action>
</agent>

<agent name="Canister" group="canisters props">
  <var name="charge" value="6"/> <!-- seconds -->
  <var name="thrown" value="false"/>
  <var name="lit" value="false"/>
  <action signal="LOB" params="from, way">
    <guard>not thrown</guard>
    <asl>thrown = true;</asl>
    <trajectory reply="LANDED" from="from" velocity="way * 6000 + %vec(0, 2000, 0)" radius="40" hits="1" ignore="'people'"/>
  </action>
  <action signal="LANDED" params="status, hits">
    <case>
      <guard>status eq 'ok' and %length(hits) gt 0</guard>
      <wait time="hits[0][4]"/>
      <asl>location = hits[0][1]; location.y = 0; lit = true;</asl>
    </case>
    <case else="y"><asl>thrown = false;</asl></case>
  </action>
  <action signal="HISSING">
    <gfxcommand keep="place" hold="n">hazer at {@location}</gfxcommand>
    <sfxcommand>hazer pulse {= %round(charge)}s</sfxcommand>
    <audcommand hold="n">{@SELF} play hiss.wav</audcommand>
  </action>
</agent>

<!-- The trainee's. -->
<agent name="Grenade" like="Canister"/>

<!-- A haunted room made of Backlot parts. While it runs, try: dramaturg send Room TOUCH -->
<show name="Ghost Library" rate="25">
  <const name="PATIENCE" value="40"/> <!-- seconds -->

  <device name="house" protocol="sacn" host="127.0.0.1" universe="1" channel="1" safe="100%"/>
  <device name="candle" protocol="sacn" host="127.0.0.1" universe="1" channel="2"/>

  <!-- In a real room a tracker would move the guest. -->
  <agent name="Guest">
    <action signal="WALK" params="x z"><follow points="[%vec(x, 0, z)]" speed="1000"/></action>
  </agent>

  <agent name="Room">
    <use part="attract-mode" idle="PATIENCE" busy="Ghost.node ne '' or %length(Guest.linearVelocity) gt 0">
      <slide time="6">hud text "The library is open"</slide>
      <slide time="3">hud text "Come in, if you dare"</slide>
    </use>
    <state name="active">
      <enter>
        <gfxcommand>hud text ""</gfxcommand>
        <communique to="Cues" signal="GO_TO" args="1"/>
      </enter>
      <exit>
        <communique to="Cues" signal="GO_TO" args="0"/>
        <syscommand>reset Ghost</syscommand>
        <syscommand>reset Labels</syscommand>
      </exit>
    </state>
  </agent>

  <agent name="Globe" group="Relics">
    <var name="location" value="-2000 0 2000"/>
    <var name="title" value="A globe"/>
    <var name="fact" value="One island has been scratched out."/>
  </agent>

  <agent name="Ledger" like="Globe">
    <var name="location" value="2000 0 2000"/>
    <var name="title" value="The ledger"/>
    <var name="fact" value="An atlas was lent in 1911, and never came back."/>
  </agent>

  <agent name="Labels">
    <var name="seen" value="[]"/>
    <use part="proximity-panel" visitor="Guest" exhibits="Relics" enabled="Ghost.node eq ''"/>
    <action signal="NEAR" params="relic">
      <guard>not %contains(seen, relic)</guard>
      <asl>seen = %append(seen, relic);</asl>
    </action>
  </agent>

  <agent name="Ghost">
    <use part="dialogue" speaker="The librarian" patience="PATIENCE" tell="Cues">
      <node name="hello" say="We are closed. Have you brought it back?">
        <choice to="who" when="not %contains(heard, 'who')">Who are you?</choice>
        <choice to="rest" when="%contains(Labels.seen, Ledger)">The atlas? It is on its way.</choice>
        <choice>I will look around.</choice>
      </node>
      <node name="who" say="I keep the books, until the last is on its shelf." to="hello"/>
      <node name="rest" say="Then I can go home." signal="RELEASED"/>
    </use>
  </agent>

  <agent name="Cues">
    <use part="cue-list">
      <cue number="0" label="House up"><sfx>house fade 100% 2s</sfx><sfx>candle off</sfx></cue>
      <cue number="1" label="Dusk" follow="4"><sfx>house fade 20% 4s</sfx></cue>
      <cue number="2" label="The ghost comes" signal="APPEAR"><sfx>candle fade 70% 1s</sfx></cue>
      <cue number="3" label="It goes" follow="3"><sfx>candle fade 0% 3s</sfx></cue>
      <cue number="4" label="Dawn"><sfx>house fade 80% 6s</sfx></cue>
    </use>
    <action signal="APPEAR"><communique to="Ghost" signal="TALK"/></action>
    <action signal="RELEASED"><communique to="Cues" signal="GO_TO" args="3"/></action>
  </agent>
</show>

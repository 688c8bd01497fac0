<!-- The show that the console's tests look at. -->
<show name="Booth" rate="20">
  <client name="screen" kind="gfx"/>
  <device name="lamp" protocol="sacn" host="127.0.0.1" universe="1" channel="1"/>
  <region name="porch" min="1000 0 -500" max="3000 2000 500"/>

  <agent name="Door">
    <var name="rings" value="0"/>
    <var name="guest" value="" type="text"/>
    <var name="tags" value="['it\'s', [1, '{{x}']]"/>
    <state name="shut">
      <action signal="RING" params="name">
        <case>
          <guard>name eq 'nobody'</guard>
          <gfxcommand>hud text ""</gfxcommand>
        </case>
        <case>
          <guard>name ne 'nobody'</guard>
          <asl>rings++; guest = name;</asl>
          <communique to="Butler" signal="CALL" args="name" after="0.5"/>
        </case>
      </action>
      <action signal="OPEN"><become state="open"/></action>
    </state>
    <state name="open"/>
    <action signal="DIVIDE" params="by"><asl>rings = rings / by;</asl></action>
    <action signal="RESET"><syscommand>reset *</syscommand></action>
  </agent>

  <agent name="Butler">
    <var name="location" value="-2000 0 0"/>
    <action signal="CALL" params="name"><gfxcommand>greet "{@name}"</gfxcommand></action>
  </agent>

  <agent name="Clock">
    <var name="ticks" value="0"/>
    <reflex><asl>ticks++;</asl></reflex>
  </agent>

  <operator title="Porter">
    <section label="Door">
      <readout label="Guest" value="Door.guest" alert="Door.rings gt 1"/>
      <prompt label="Ring for" to="Door" signal="RING"><preset>The postman</preset></prompt>
      <button label="Halve" to="Door" signal="DIVIDE" args="2" when="Door.rings gt 0" confirm="Sure?"/>
      <puzzle label="The lock" solved="Door.STATE eq 'open'" to="Door" signal="OPEN"/>
      <health of="lamp screen"/>
      <reset label="Next group" to="Door" signal="RESET">
        <check that="Door.STATE eq 'open'">The door is open</check>
        <check>The mat is straight</check>
      </reset>
    </section>
    <allow client="screen"/>
    <allow to="Door" signal="RING"/>
  </operator>
</show>

<!-- These hold in every test, and whatever the monkey below does. -->
<tests>
  <invariant name="the fog is never on for more than ten seconds">
    <when command="fog on"/>
    <expect command="fog off" within="10"/>
  </invariant>

  <invariant name="the chest stays shut until a game has begun">
    <when that="Game.STATE eq 'ready'"/>
    <never command="chest on"/>
  </invariant>

  <monkey name="a wild group, and a game master in a hurry">
    <send to="Game" signal="BEGIN" args="'Owls'" weight="3"/>
    <send to="Keypad" signal="KEY" min="0" max="9" weight="3"/>
    <visit weight="3">
      <send to="Keypad" signal="KEY" args="'*'"/>
      <send to="Keypad" signal="KEY" args="0"/>
      <send to="Keypad" signal="KEY" args="4"/>
      <send to="Keypad" signal="KEY" args="5"/>
      <send to="Keypad" signal="KEY" args="1"/>
    </visit>
    <send to="Game" signal="DOOR"/>
    <send to="Reveal" signal="SOLVED"/>
    <send to="Countdown" signal="ADD" among="300, -60, -3595"/>
    <visit><send to="Countdown" signal="HOLD"/><wait time="3"/><send to="Countdown" signal="RESUME"/></visit>
    <send to="Game" signal="RESET"/>
    <restart weight="0.3"/>
    <stop weight="0.2"/>
  </monkey>
</tests>

<tests>
  <test name="the hour runs out, after three hints">
    <expect command="hud clock 60:00"/>
    <send to="Game" signal="BEGIN" args="'Owls'"/>
    <expect command="hud clock 59:59" after="1" within="1.2"/>
    <expect command="hud panel Hint *book*" after="899" within="899.2"/>
    <expect command="hud panel off" after="60" within="60"/>
    <expect command="hud panel Hint *paper*" after="840" within="840"/>
    <expect command="hud panel Hint *four digits*" after="900" within="900"/>
    <expect command="hud clock 00:00" after="899.8" within="900"/>
    <expect command='hud text "Time is up"'/>
    <never command="hud clock *"/>
    <send to="Countdown" signal="ADD" args="60"/>
    <wait time="5"/>
  </test>

  <test name="a hold stops the clock and the hints, and loses no time">
    <send to="Game" signal="BEGIN" args="'Owls'"/>
    <expect command="hud clock 59:59" within="2"/>
    <wait time="0.5"/>
    <send to="Countdown" signal="HOLD"/>
    <never command="hud *" for="2000"/>
    <send to="Countdown" signal="RESUME"/>
    <expect command="hud clock 59:58" after="0.4" within="0.6"/>
  </test>

  <test name="the game master adds time and gives a hint">
    <send to="Game" signal="BEGIN" args="'Owls'"/>
    <expect command="hud clock 59:59" within="2"/>
    <send to="Countdown" signal="ADD" args="300"/>
    <expect command="hud clock 64:59"/>
    <expect command="hud clock 64:58"/>
    <send to="Hints" signal="HINT" args="'Look up'"/>
    <expect command='hud panel Hint "Look up"'/>
  </test>

  <test name="only 0451 is right, and only during a game">
    <never signal="SOLVED">
      <send to="Keypad" signal="KEY" args="0"/>
      <send to="Keypad" signal="KEY" args="4"/>
      <send to="Keypad" signal="KEY" args="5"/>
      <send to="Keypad" signal="KEY" args="1"/>
      <send to="Game" signal="BEGIN" args="'Owls'"/>
      <wait time="1"/>
      <send to="Keypad" signal="KEY" args="4"/>
      <send to="Keypad" signal="KEY" args="5"/>
      <send to="Keypad" signal="KEY" args="1"/>
      <send to="Keypad" signal="KEY" args="0"/>
      <expect command="Keypad play wrong.wav"/>
      <send to="Keypad" signal="KEY" args="7"/>
      <send to="Keypad" signal="KEY" args="'*'"/>
    </never>
    <send to="Keypad" signal="KEY" args="0"/>
    <send to="Keypad" signal="KEY" args="4"/>
    <send to="Keypad" signal="KEY" args="5"/>
    <send to="Keypad" signal="KEY" args="1"/>
    <expect signal="SOLVED"/>
  </test>

  <test name="the reveal has four cues, and only then does the door win">
    <send to="Game" signal="BEGIN" args="'Owls'"/>
    <wait time="1"/>
    <send to="Game" signal="DOOR"/>
    <send to="Reveal" signal="SOLVED"/>
    <expect command="lamp fade 10% 2s"/>
    <expect command="fog on" after="1.9" within="2"/>
    <expect command="Reveal play rumble.wav" after="3" within="3"/>
    <expect command="chest on" after="3" within="3"/>
    <expect command="fog off" within="0.1"/>
    <checkpoint name="chest-open"/>
    <send to="Game" signal="DOOR"/>
    <expect that="Game.STATE eq 'won'"/>
  </test>

  <test name="the fog goes off when time runs out halfway through the reveal">
    <never command="chest on"/>
    <send to="Game" signal="BEGIN" args="'Owls'"/>
    <wait time="3596"/>
    <send to="Reveal" signal="SOLVED"/>
    <expect command="fog on" within="3"/>
    <expect command="hud clock 00:00" within="3"/>
    <expect command="fog off" within="0.25"/>
    <wait time="10"/>
  </test>

  <test name="the fog goes off at a reset, and when the show stops">
    <send to="Game" signal="BEGIN" args="'Owls'"/>
    <wait time="1"/>
    <send to="Reveal" signal="SOLVED"/>
    <expect command="fog on" within="3"/>
    <send to="Game" signal="RESET"/>
    <expect command="fog off" within="0.25"/>
    <send to="Game" signal="BEGIN" args="'Foxes'"/>
    <wait time="1"/>
    <send to="Reveal" signal="SOLVED"/>
    <expect command="fog on" within="3"/>
    <stop/>
    <expect command="fog off" within="0.25"/>
  </test>

  <test name="two groups in a row">
    <send to="Game" signal="BEGIN" args="'Owls'"/>
    <send to="Countdown" signal="ADD" args="300"/>
    <expect command="hud panel Hint *book*" after="900"/>
    <send to="Keypad" signal="KEY" args="0"/>
    <send to="Keypad" signal="KEY" args="4"/>
    <send to="Keypad" signal="KEY" args="5"/>
    <send to="Keypad" signal="KEY" args="1"/>
    <never command="hud panel Hint *" for="1000"/>
    <send to="Game" signal="DOOR"/>
    <expect record="escapes Owls 1900"/>

    <send to="Game" signal="RESET"/>
    <expect command="hud clock 60:00"/>
    <expect command="chest off"/>
    <expect command='hud table [["Owls","31:40"]]'/>

    <send to="Game" signal="BEGIN" args="'Foxes'"/>
    <expect command="hud panel Hint *book*" after="900"/>
    <send to="Keypad" signal="KEY" args="0"/>
    <send to="Keypad" signal="KEY" args="4"/>
    <send to="Keypad" signal="KEY" args="5"/>
    <send to="Keypad" signal="KEY" args="1"/>
    <wait time="10"/>
    <send to="Game" signal="DOOR"/>
    <expect command='hud text "Foxes escaped in 15:10"'/>
    <expect command='hud table [["Foxes","15:10"],["Owls","31:40"]]'/>

    <restart/>
    <expect command="hud table *Foxes*Owls*"/>
  </test>
</tests>

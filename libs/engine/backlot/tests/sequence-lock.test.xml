<tests>
  <test name="an operator can solve it, once">
    <wait time="1"/>
    <send to="Pad" signal="SOLVE"/>
    <expect signal="SOLVED" from="Pad" within="0.1"/>
    <send to="Pad" signal="SOLVE"/>
    <never signal="SOLVED" for="1"/>
  </test>

  <test name="a wrong try is refused at its end, and costs a penalty">
    <wait time="1"/>
    <send to="Pad" signal="KEY" args="2"/>
    <send to="Pad" signal="KEY" args="1"/>
    <never signal="WRONG" for="1"/>
    <send to="Pad" signal="KEY" args="0"/>
    <expect signal="WRONG" within="0.1"/>
    <send to="Pad" signal="KEY" args="0"/>
    <send to="Pad" signal="KEY" args="1"/>
    <send to="Pad" signal="KEY" args="2"/>
    <never signal="SOLVED" for="3"/>
    <send to="Pad" signal="KEY" args="0"/>
    <send to="Pad" signal="KEY" args="1"/>
    <send to="Pad" signal="KEY" args="2"/>
    <expect signal="SOLVED" within="0.1"/>
  </test>

  <test name="a try is dropped by the clear key, or in time">
    <never signal="WRONG"/>
    <wait time="1"/>
    <send to="Pad" signal="KEY" args="7"/>
    <send to="Pad" signal="KEY" args="'*'"/>
    <send to="Pad" signal="KEY" args="8"/>
    <expect that="Pad.typed eq ['8']" within="0"/>
    <expect that="Pad.typed eq []" after="5" within="5"/>
  </test>

  <test name="keys that come with the last right one do not spoil it">
    <never signal="WRONG"/>
    <wait time="1"/>
    <send to="Pad" signal="KEY" args="0"/>
    <send to="Pad" signal="KEY" args="1"/>
    <together>
      <send to="Pad" signal="KEY" args="2"/>
      <send to="Pad" signal="KEY" args="2"/>
    </together>
    <expect signal="SOLVED"/>
  </test>

  <test name="words are keys, and the first wrong one is refused">
    <wait time="1"/>
    <send to="Bells" signal="KEY" args="'low'"/>
    <send to="Bells" signal="KEY" args="'high'"/>
    <expect command="Bells play clang.wav" within="0"/>
    <send to="Bells" signal="KEY" args="'low'"/>
    <send to="Bells" signal="KEY" args="'low'"/>
    <send to="Bells" signal="KEY" args="'high'"/>
    <expect signal="SOLVED"/>
  </test>

  <test name="a rolling lock goes by the latest keys, once it is armed">
    <never signal="WRONG"/>
    <send to="Knocks" signal="KEY" args="'a'"/>
    <send to="Knocks" signal="KEY" args="'a'"/>
    <send to="Knocks" signal="KEY" args="'b'"/>
    <never signal="SOLVED" for="1"/>
    <send to="Knocks" signal="ARM"/>
    <send to="Knocks" signal="KEY" args="'b'"/>
    <send to="Knocks" signal="KEY" args="'a'"/>
    <send to="Knocks" signal="KEY" args="'a'"/>
    <send to="Knocks" signal="KEY" args="'a'"/>
    <send to="Knocks" signal="KEY" args="'b'"/>
    <expect signal="SOLVED"/>
    <send to="Knocks" signal="ARM"/>
    <expect that="Knocks.STATE eq 'on' and Knocks.typed eq []"/>
  </test>
</tests>

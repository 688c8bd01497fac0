<tests>
  <test name="a ring greets the visitor and lights the lamp">
    <send to="Door" signal="RING" args="'Ada'"/>
    <expect command="*Welcome, Ada*"/>
    <expect that="Door.visitors eq 1"/>
    <expect command="lamp set 100%"/>
  </test>

  <test name="the lamp stays on until five seconds after the last ring">
    <send to="Door" signal="RING" args="'Ada'"/>
    <never command="lamp fade*" for="4"/>
    <send to="Door" signal="RING" args="'Grace'"/>
    <expect command="lamp fade 0% 2s" after="5" within="5.1"/>
  </test>
</tests>

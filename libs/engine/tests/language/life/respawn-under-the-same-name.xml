<show rate="1">
  <agent name="Hero">
    <var name="size" value="1"/>
    <var name="title" value="knight"/>
    <trigger time="3"><syscommand>log never</syscommand></trigger>
  </agent>
  <agent name="Ghost" template="y">
    <var name="chains" value="1 2 3"/>
    <var name="title" value="late"/>
    <var name="size" value="7"/>
    <trigger time="2"><syscommand>log boo</syscommand></trigger>
  </agent>
  <agent name="Fate">
    <trigger time="1">
      <syscommand>spawn Ghost as Hero</syscommand>
      <syscommand>destroy Hero</syscommand>
    </trigger>
    <reflex>
      <guard>TICK eq 1 or TICK eq 2</guard>
      <syscommand>log {@Hero.size} {@Hero.title} {@{= 'He' + 'ro'}.size} {= %members('*')}</syscommand>
    </reflex>
  </agent>
</show>
<!-- expect
1 Fate log 1 knight 1 ['Hero', 'Fate', 'SYSTEM']
2 Fate log 7 late 7 ['Fate', 'SYSTEM', 'Hero']
4 Hero log boo
-->

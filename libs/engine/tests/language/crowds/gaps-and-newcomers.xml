<show rate="1">
  <agent name="Fish" count="64">
    <var name="age" value="0"/>
    <reflex><result>age += 1</result></reflex>
    <reflex edge="y"><guard>age eq 1 and (INDEX le 2 or INDEX gt 64)</guard><syscommand>log one</syscommand></reflex>
  </agent>
  <agent name="Sea">
    <trigger time="1">
      <syscommand>destroy Fish2</syscommand>
      <syscommand>spawn Fish</syscommand>
      <syscommand>spawn Fish</syscommand>
    </trigger>
    <trigger time="5"><asl>%log([Fish1.age, Fish65.age, Fish66.age, %length(%members(Fish))]);</asl></trigger>
  </agent>
</show>
<!-- expect
1 Fish1 log one
1 Fish2 log one
3 Fish65 log one
3 Fish66 log one
5 Sea log [5, 3, 3, 65]
-->

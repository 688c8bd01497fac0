<show rate="10">
  <agent name="A">
    <trigger time="0.2"><guard>TICK gt 2</guard><syscommand>log never</syscommand></trigger>
    <trigger time="0.2" repeat="y"><guard>TICK gt 5</guard><syscommand>log repeated</syscommand></trigger>
  </agent>
</show>
<!-- expect
6 A log repeated
8 A log repeated
-->

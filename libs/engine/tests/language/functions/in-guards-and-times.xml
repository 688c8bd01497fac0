<show rate="10">
  <function name="half" params="n">return n / 2;</function>
  <agent name="A">
    <var name="n" value="1"/>
    <trigger time="half(n)">
      <case><guard>half(n) eq 0.5</guard><syscommand>log {= half(half(n))}</syscommand></case>
      <case><guard>half(4) eq 2</guard><syscommand>log second</syscommand></case>
    </trigger>
  </agent>
</show>
<!-- expect
5 A log 0.25
5 A log second
-->

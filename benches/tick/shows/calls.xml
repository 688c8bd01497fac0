<!-- Recursion, and a small function in a loop. calls.lua is its twin. -->
<agent name="Worker">
  <var name="sum" value="0"/>
  <function name="fib" params="n">return n lt 2 ? n : fib(n - 1) + fib(n - 2);</function>
  <function name="ease" params="from, to, t">return from + (to - from) * t * t * (3 - 2 * t);</function>
  <reflex>
    <asl>
      var total = fib(23);
      for (var i = 0; i lt 50000; i++) total += ease(i, TICK, i * 0.00002);
      sum += total;
    </asl>
  </reflex>
</agent>

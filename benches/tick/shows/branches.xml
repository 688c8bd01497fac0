<!-- Common divisors by subtraction, and a chain of tests. branches.lua is its twin. -->
<agent name="Worker">
  <var name="sum" value="0"/>
  <reflex>
    <asl>
      var total = 0;
      for (var i = 1; i le 10000; i++) {
        var a = i + TICK; var b = 997 + i mod 300;
        while (a ne b) {
          if (a gt b) a -= b; else b -= a;
        }
        if (i mod 15 eq 0) total += a;
        else if (i mod 5 eq 0 or a gt 6) total += 2;
        else if (i mod 3 eq 0 and a eq 1) total -= 1;
      }
      sum += total;
    </asl>
  </reflex>
</agent>

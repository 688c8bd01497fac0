<!-- A picture of Mandelbrot's set. arithmetic.lua is its twin. -->
<agent name="Worker">
  <var name="sum" value="0"/>
  <reflex>
    <asl>
      var total = 0;
      for (var row = 0; row lt 100; row++) {
        for (var column = 0; column lt 100; column++) {
          var a = column * 0.03 - 2 + TICK * 0.0001; var b = row * 0.02 - 1;
          var x = 0; var y = 0;
          for (var turn = 0; turn lt 50; turn++) {
            var xx = x * x; var yy = y * y;
            if (xx + yy gt 4) break;
            y = 2 * x * y + b;
            x = xx - yy + a;
          }
          total += x;
        }
      }
      sum += total;
    </asl>
  </reflex>
</agent>

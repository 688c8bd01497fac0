<function name="f" params="a">return a;</function>
<agent name="A">
  <var name="n" value="0"/>
  <reflex>
    <asl>
      <!-- error «oops»: no variable named oops -->
      var a = oops;
      a.x = a[0] + a.y * %length(a); if (a) n = f(a);
      <!-- error «;»: expected a value, found ; -->
      var b = 1 + ;
      b++; location = b;
      <!-- error «%nope»: no system call named %nope -->
      location = true ? %nope() : -%vec(1, 2, 3);
      <!-- error «oops»: no variable named oops -->
      n = %min(oops.location.x, 1) + %length([1]);
      <!-- error «(true + 1)»: cannot add a number to a bool -->
      n = %normalize((true + 1) * 2).x;
    </asl>
  </reflex>
</agent>

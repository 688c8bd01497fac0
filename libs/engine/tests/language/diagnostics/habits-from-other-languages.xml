<agent name="A">
  <var name="n" value="0"/>
  <var name="l" value="[]"/>
  <!-- error «:»: expected an operator, found : | a time is in seconds, as in 90 or 1.5 * 60 -->
  <trigger time="1:30"/>
  <!-- error «seconds»: expected an operator, found seconds | numbers have no units: times are seconds, and lengths mm -->
  <trigger time="2 seconds"/>
  <reflex>
    <!-- error «;»: expected an operator, found ; | this is one expression, so it takes no semicolon -->
    <guard>n gt 1;</guard>
    <!-- error «>»: expected a value, found > | for unequal, write ne -->
    <guard>n &lt;> 1</guard>
    <!-- error «gte»: expected an operator, found gte | the comparisons are lt, le, gt, ge, eq and ne -->
    <guard>n gte 1</guard>
    <!-- error «True»: no variable named True | did you mean true? -->
    <guard>True</guard>
    <!-- error «n gt 1 &amp; n lt 2»: this works on the bits of numbers | bools are joined with and, or, and ne -->
    <guard>n gt 1 &amp; n lt 2</guard>
    <!-- error «@»: expected a value, found @ | a variable is written by its name, or as {@name} -->
    <guard>@n gt 1</guard>
    <!-- error «=»: expected =, found = | to assign, write a single = -->
    <result>n == 1</result>
    <!-- error «2»: expected ;, found 2 | a vector is written %vec(x, y, z) -->
    <result>location = 1 2 3</result>
    <!-- error «,»: expected ), found , | a vector is written %vec(x, y, z) -->
    <result>location = (1, 2, 3)</result>
    <asl>
      <!-- error «do»: do does not start a statement | ASL's loops are while and for -->
      do { n++; } while (n lt 3);
      <!-- error «switch»: switch does not start a statement | write if, and else if -->
      switch (n) { case 1: n++; }
      <!-- error «function»: function does not start a statement | a function is declared with <function name="…" params="…"> -->
      function f() { return 1; }
      <!-- error «*»: expected a value, found * | for a power, write %pow(x, power) -->
      n = n ** 2;
      <!-- error «+»: expected ;, found + | ++ and -- are statements, and give no value -->
      n = n++;
      <!-- error «(»: expected ;, found ( | values have no methods; system calls start with %, as in %abs(x) -->
      n = Math.abs(n);
      <!-- error «(»: expected =, found ( | values have no methods; system calls start with %, as in %abs(x) -->
      l.push(1);
      <!-- error «%stop»: no system call named %stop | write %syscommand('stop') -->
      %stop();
      <!-- warning «;»: this ends the if, so it decides nothing | remove the semicolon -->
      if (n gt 1); { n = 0; }
      <!-- error «#»: expected a value, found # | a comment starts with // -->
      # the end
    </asl>
  </reflex>
</agent>

<function name="add" params="a, b">return a + b;</function>
<function name="pick" params="n">if (n gt 0) return n; if (n lt 0) return 'minus'; return location;</function>
<function name="keep" params="a, b">a = b; return a;</function>
<agent name="A">
  <init>
    <asl>
      var v = %vec(1, 2, 3), l = [1, 'a', v, [0]];
      %log([add(1, 2), add('a', 2), add(v, v), add([0], [0]), add(add(1, 2), add(3, 4))]);
      %log([add(l[0], 2), add(l[1], 2), add(l[2], v), add(l[3], l[3])]);
      %log([pick(1), pick(-1), pick(0), pick(l[0])]);
      %log([keep(1, '2'), keep('a', 2), keep(l[0], '2'), keep(l[1], 2)]);
      %log(add(true, 1));
    </asl>
  </init>
</agent>
<!-- expect
0 A log [3, 'a2', 2 4 6, [0, 0], 10]
0 A log [3, 'a2', 2 4 6, [0, 0]]
0 A log [1, 'minus', 0 0 0, 1]
0 A log [2, '2', 2, '2']
0 A error «a + b»: cannot add a number to a bool
-->

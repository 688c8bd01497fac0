<function name="fib" params="n">return n lt 2 ? n : fib(n - 1) + fib(n - 2);</function>
<function name="stars" params="n">if (n gt 0) return stars(n - 1) + '*'; return '';</function>
<function name="climb" params="n">if (n gt 0) return climb(n - 1) * 2; return %vec(1, 0, 2);</function>
<function name="even" params="n">return n eq 0 or odd(n - 1);</function>
<function name="odd" params="n">return n ne 0 and even(n - 1);</function>
<function name="flat" params="tree">
  if (%type(tree) ne 'list') return [tree];
  var all = [];
  for (var branch in tree) all += flat(branch);
  return all;
</function>
<function name="endless" params="n">return endless(n + 1);</function>
<agent name="A">
  <init>
    <asl>%log([fib(15), stars(3), climb(3), even(10), odd(10), flat([1, [2, ['c']], 4])]); endless(0);</asl>
  </init>
  <action signal="START"><asl>%log(fib(5));</asl></action>
</agent>
<!-- expect
0 A log [610, '***', 8 0 16, true, false, [1, 2, 'c', 4]]
0 A error «endless(n + 1)»: calls nest over the limit of 1000 deep
0 A log 5
-->

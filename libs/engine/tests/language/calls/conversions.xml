<agent name="A">
  <init>
    <asl>
      %log([%text(1.50), %text(true), %text(%vec(1, 2, 3)), %text([1]), %text('a')]);
      %log([%number('0451'), %number(' 1.5 '), %number(true), %number(false), %number(3), %number('x', -1), %number('inf', 0)]);
      %log([%type(1), %type(''), %type(true), %type(location), %type([])]);
      %log(%json([1, 'a"b', true, %vec(1, 2.5, 3), [[]], -0]));
      %log(%number('1,5'));
    </asl>
  </init>
</agent>
<!-- expect
0 A log ['1.5', 'true', '1 2 3', '[1]', 'a']
0 A log [451, 1.5, 1, 0, 3, -1, 0]
0 A log ['number', 'text', 'bool', 'vector', 'list']
0 A log [1,"a\"b",true,[1,2.5,3],[[]],0]
0 A error «%number('1,5')»: expected a number, found the text '1,5'
-->

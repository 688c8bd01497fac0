<agent name="A">
  <init>
    <asl>
      %log([%upper('straße'), %lower('ÉA'), %trim(' \ta b\n'), %length('é🐟'), %replace('a-b-c', '-', '+'), %replace('ab', '', 'x')]);
      %log([%split(' a  b '), %split('a,,b', ','), %split('é🐟', ''), %split('', ',')]);
      %log([%join([1, 'a', true]), %join([1, 2], ', '), %join([], '-')]);
      %log([%slice('é🐟abc', 1, 3), %slice('abc', -2), %slice('abc', 0, -1), %slice('abc', 2, 1), %slice('abc', -9, 9)]);
      %log([%contains('shark', 'ark'), %contains('shark', 'K'), %contains('0451', 45), %find('é🐟a', 'a'), %find('a', 'b')]);
    </asl>
  </init>
</agent>
<!-- expect
0 A log ['STRASSE', 'éa', 'a b', 2, 'a+b+c', 'ab']
0 A log [['a', 'b'], ['a', '', 'b'], ['é', '🐟'], []]
0 A log ['1 a true', '1, 2', '']
0 A log ['🐟a', 'bc', 'ab', '', 'abc']
0 A log [true, false, true, 2, -1]
-->

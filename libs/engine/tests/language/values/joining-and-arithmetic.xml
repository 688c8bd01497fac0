<agent name="A">
  <var name="n" value="1"/>
  <var name="t" value="5"  type="text"/>
  <init>
    <asl>
      %log(['' + 0 + 4 + 5 + 1, 1 + '2', '1' + 2, 1 + 2 + '3', 'is ' + true, '@' + %vec(1, 2, 3), 'l' + [1]]);
      %log(['6' - 1, '6' * '2', 6 / '4', '7' mod 4, -t, +t]);
      n += '2'; t += 2; %log([n, t]);
      t -= 2; t++; n *= t; %log([n, t]);
      %log([1] + ['a', 2]);
    </asl>
  </init>
  <action signal="START"><asl>%log(t + 'x' - 1);</asl></action>
</agent>
<!-- expect
0 A log ['0451', '12', '12', '33', 'is true', '@1 2 3', 'l[1]']
0 A log [5, 12, 1.5, 3, -5, 5]
0 A log [3, '52']
0 A log [153, '51']
0 A log [1, 'a', 2]
0 A error «t + 'x' - 1»: expected a number, found the text '51x'
-->

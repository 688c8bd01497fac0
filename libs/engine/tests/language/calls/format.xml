<agent name="A">
  <action signal="START">
    <case>
      <asl>
        %log(%format('%02d:%02d %d %d %+d %05d', 5, 7.9, -3.9, '12', 4, -42));
        %log(%format('%.1f %.0f %f %6.2f %.1f', 0.25, 2.5, 1, 3.14159, -0.01));
        %log(%format('%x %02X %s %s|%4s|%-4s|100%%', 255, 10, 'a', [1], 'é', 'é'));
      </asl>
    </case>
    <case><asl>%log(%format('%d %d', 1));</asl></case>
    <case><asl>%log(%format('%d', 1, 2));</asl></case>
    <case><asl>%log(%format('%.2s', 'abc'));</asl></case>
    <case><asl>%log(%format('%q', 1));</asl></case>
  </action>
</agent>
<!-- expect
0 A log 05:07 -3 12 +4 -0042
0 A log 0.3 3 1.000000   3.14 0.0
0 A log ff 0A a [1]|   é|é   |100%
0 A error «%format('%d %d', 1)»: %format has more fields than values
0 A error «%format('%d', 1, 2)»: %format has more values than fields
0 A error «%format('%.2s'»: %format knows %d, %f, %x, %s and %%, but not %.2s
0 A error «%format('%q'»: %format knows %d, %f, %x, %s and %%, but not %q
-->

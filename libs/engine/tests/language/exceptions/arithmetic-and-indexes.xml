<agent name="A">
  <var name="zero" value="0"/>
  <var name="l" value="[1, 2]"/>
  <var name="v" value="1 1e308 1" type="vector"/>
  <action signal="START">
    <case><asl>%log(0 / zero);</asl></case>
    <case><asl>%log(1 mod zero);</asl></case>
    <case><asl>%log(location / zero);</asl></case>
    <case><asl>%log(%sqrt(-4));</asl></case>
    <case><asl>%log(%ln(zero));</asl></case>
    <case><asl>%log(%tan(90));</asl></case>
    <case><asl>%log(%asin(2));</asl></case>
    <case><asl>%log(1e308 * 10);</asl></case>
    <case><asl>%log(1.5 | 1);</asl></case>
    <case><asl>v *= 10;</asl></case>
    <case><asl>%log(l[-1]);</asl></case>
    <case><asl>%log(l[0.5]);</asl></case>
    <case><asl>l[2] = 0;</asl></case>
    <case><asl>%log(''[0]);</asl></case>
    <case><asl>%log(%remove(l, 2));</asl></case>
    <case><asl>%log(%min([]));</asl></case>
    <case><asl>%log([v.x, l]);</asl></case>
  </action>
</agent>
<!-- expect
0 A error «0 / zero»: division by zero
0 A error «1 mod zero»: division by zero
0 A error «location / zero»: division by zero
0 A error «%sqrt»: -4 has no square root
0 A error «%ln»: the result is not a finite number
0 A error «%tan»: the result is not a finite number
0 A error «%asin»: the result is not a finite number
0 A error «1e308 * 10»: the result is not a finite number
0 A error «1.5 | 1»: bitwise operators take whole numbers of up to 53 bits
0 A error «v *= 10»: the result is not a finite number
0 A error «l[-1]»: index -1 is out of range: the items are 0 to 1
0 A error «l[0.5]»: index 0.5 is not a whole number
0 A error «l[2] = 0»: index 2 is out of range: the items are 0 to 1
0 A error «''[0]»: index 0 is out of range: there are no items
0 A error «%remove»: index 2 is out of range: the items are 0 to 1
0 A error «%min»: an empty list has no least or greatest
0 A log [1, [1, 2]]
-->

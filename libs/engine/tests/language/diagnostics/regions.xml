<!-- error «region»: a region needs exactly one shape -->
<region name="none"/>
<!-- error «region»: a region needs exactly one shape -->
<region name="two" min="0 0 0" max="1 1 1" radius="1"/>
<!-- error «1 -1 1»: max is less than min in y -->
<region name="box" min="0 0 0" max="1 -1 1"/>
<!-- error «0 0»: expected three numbers, found "0 0" -->
<!-- error «-1»: this cannot be negative -->
<region name="ball" center="0 0" radius="-1"/>
<!-- error «0 0, 1 1»: expected three or more corners, each as x and z -->
<!-- error «region»: top is less than bottom -->
<region name="floor" points="0 0, 1 1" bottom="2" top="1"/>
<agent name="A"><init><asl>%log(%inRegion(SELF, none) or %inRegion(SELF, ball));</asl></init></agent>

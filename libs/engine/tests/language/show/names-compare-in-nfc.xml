<!-- &#233; is one character, and e&#769; is the same letter as two. -->
<client name="e&#769;cran" kind="gfx" group="re&#769;gie"/>
<region name="e&#769;tang" center="0 0 0" radius="1"/>
<function name="e&#769;cho" params="e&#769;">return &#233;;</function>
<agent name="Zoe&#769;" group="fe&#769;es">
  <var name="caf&#233;" value="1"/>
  <action signal="OLE&#769;">
    <asl>
      cafe&#769; += &#233;cho(1);
      var name = 'cafe&#769;';
      {@{@name}} += 1;
      %log('{@SELF} {@caf&#233;} {= %inRegion(SELF, '&#233;tang')} {= %online('e&#769;cran')}');
      %become('e&#769;te&#769;');
    </asl>
  </action>
  <state name="hiver"/>
  <state name="&#233;t&#233;">
    <enter>
      <guard>STATE eq 'e&#769;te&#769;'</guard>
      <gfxcommand to="r&#233;gie">sun</gfxcommand>
    </enter>
  </state>
</agent>
<agent name="B">
  <var name="who" value="Zoe&#769;"/>
  <init>
    <communique to="Zo&#233;" signal="OL&#201;"/>
    <communique to="{@who}" signal="OLE&#769;"/>
    <communique to="f&#233;es" signal="{= 'OLE' + '&#769;'}"/>
    <syscommand>log {= who.cafe&#769;} {@Zoe&#769;.cafe&#769;} {= %exists(who)}</syscommand>
  </init>
</agent>
<!-- input
{"tick":3,"to":"Zoe\u0301","signal":"OLE\u0301"}
-->
<!-- expect
0 B log 1 1 true
1 Zoé log Zoé 3 true true
1 Zoé log Zoé 5 true true
1 Zoé log Zoé 7 true true
2 Zoé gfx sun
3 Zoé log Zoé 9 true true
-->

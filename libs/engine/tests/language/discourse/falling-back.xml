<lines file="lines.csv" fallback="de"/>
<agent name="A">
  <var name="days" value="2"/>
  <init>
    <asl>
      for (var language in ['EN_us', 'en-AU', 'pt', 'fr', '']) %log(%tr('colour', language));
      %log(%tr('left', 'en-US'));
      %log(%tr(SELF));
    </asl>
  </init>
</agent>
<!-- expect
0 A log color
0 A log colour
0 A log cor
0 A log Farbe
0 A log Farbe
0 A log 2 days {
0 A error «%tr(SELF)»: no line named A
-->
==> lines.csv
key,en,en-US,pt-BR,de
colour,colour,color,cor,Farbe
left,{A.days} {A.days|day|days} {{,,{A.days},{A.days}

<?xml version="1.0"?>
<!DOCTYPE show>
<?editor folds="none"?>
<show xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="show.xsd">
  <agent name='A' >
    <var name="s" value="&lt;&amp;&gt;&quot;&apos;&#233;&#x1F41F;"/>
    <init>
      <guard>1 &lt; 2 &amp;&amp; 2 > 1</guard>
      <asl><![CDATA[ if (1 < 2 && s != '&amp;') ]]> %log(s); <!-- %log('hidden'); --> %log('end');</asl >
    </init>
  </agent>
</show>
<!-- expect
0 A log <&>"'é🐟
0 A log end
-->

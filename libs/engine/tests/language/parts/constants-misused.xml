<const name="HOUR" value="3600"/>
<const name="WHO" value="Gmae"/>
<!-- error «HOUR»: there is already a constant named HOUR -->
<const name="HOUR" value="60"/>
<!-- error «{@WHO}»: expected a number, found "Gmae" -->
<agent name="Crowd" count="{@WHO}"/>
<agent name="Game">
  <!-- error «WHO»: there is already a constant named WHO -->
  <var name="WHO" value="1"/>
  <!-- warning «HOUR»: this is read as text | for the constant, write {@HOUR} | if it is meant as text, add type="text" -->
  <var name="left" value="HOUR"/>
  <!-- error «HOUR»: there is already a constant named HOUR -->
  <action signal="A" params="HOUR"/>
  <action signal="B">
    <!-- error «HOUR»: HOUR is a constant, so it cannot be assigned to -->
    <asl>HOUR = 1;</asl>
    <!-- error «HOUR»: there is already a constant named HOUR -->
    <asl>var HOUR = 1;</asl>
    <!-- error «WHO»: no agent or group named Gmae | did you mean Game? -->
    <communique to="{@WHO}" signal="B"/>
  </action>
</agent>

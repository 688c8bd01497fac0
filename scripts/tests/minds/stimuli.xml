<!-- A pup meets things by their size and speed. It is rewarded for the right response, and never told it. -->
<agent name="Pup">
  <var name="size" value="0"/>
  <var name="speed" value="0"/>
  <var name="wanted" value="" type="text"/>
  <var name="response" value="" type="text"/>
  <var name="category" value="0"/>
  <var name="novel" value="false"/>
  <mind name="instinct" done="RESPONDED">
    <input name="size" min="0" max="2000"/>
    <input name="speed" min="0" max="10"/>
    <output name="response" values="ignore eat flee"/>
    <output name="category"/>
    <output name="novel"/>
    <categories/>
  </mind>

  <!-- With no right response given, it learns nothing. -->
  <action signal="MEET" params="a b right">
    <asl>size = a; speed = b; wanted = right; %think(instinct);</asl>
  </action>
  <action signal="SHOW" params="a b right">
    <asl>size = a; speed = b; wanted = ''; %teach(instinct, right);</asl>
  </action>
  <action signal="RESPONDED">
    <asl>
      %log(%json([response, category, novel]));
      if (wanted ne '') %reward(instinct, response eq wanted ? 1 : -1);
    </asl>
  </action>
</agent>

<!-- Goss, Aron, Deneubourg and Pasteels's double bridge. Ants walk from the nest to food and back, by
     a branch of 1 m or one of 2 m. They are told neither length, nor that a branch is blocked. -->
<show rate="10">
  <agent name="Bridge">
    <var name="blocked" value="" type="text"/>
  </agent>

  <agent name="Ant" count="30">
    <var name="branch" value="" type="text"/>
    <mind name="route" done="CHOSEN">
      <input name="at" value="'nest'"/>
      <input name="options" value="['long', 'short']"/>
      <output name="branch"/>
      <ants halflife="10"/>
    </mind>

    <trigger time="%random(0, 4)"><think mind="route"/></trigger>

    <action signal="CHOSEN">
      <asl>
        var began = CLOCK;
        %log(branch);
        %follow([%vec(branch eq 'short' ? 1000 : 2000, 0, 0), %vec(0, 0, 0)], 1000);
        %wait(0.2);
        while (%length(linearVelocity) gt 0 or location.x gt 0) %wait(0.2);
        %reward(route, branch eq Bridge.blocked ? 0 : 1 / (CLOCK - began));
        %think(route);
      </asl>
    </action>
  </agent>
</show>

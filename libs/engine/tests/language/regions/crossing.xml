<show rate="1">
  <region name="hall" min="0 -1 -1" max="25 1 1"/>
  <region name="stage" min="25 -1 -1" max="40 1 1"/>
  <agent name="A">
    <var name="linearVelocity" value="10 0 0"/>
    <action signal="START"><syscommand>log start</syscommand></action>
    <action signal="ENTER" params="where"><syscommand>log enter {@where} {= %inRegion(SELF, where)}</syscommand></action>
    <action signal="LEAVE" params="where"><syscommand>log leave {@where} {= %inRegion(SELF, where)}</syscommand></action>
  </agent>
</show>
<!-- expect
0 A log start
0 A log enter hall true
3 A log leave hall false
3 A log enter stage true
5 A log leave stage false
-->

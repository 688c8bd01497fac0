<show rate="1">
  <region name="home" center="0 0 0" radius="1"/>
  <agent name="Crab">
    <action signal="ENTER"><syscommand>log enter</syscommand></action>
    <action signal="LEAVE"><syscommand>log never</syscommand></action>
  </agent>
  <agent name="Tide">
    <trigger time="1"><syscommand>reset Crab</syscommand></trigger>
    <trigger time="3"><syscommand>destroy Crab</syscommand><syscommand>spawn Crab as Young</syscommand></trigger>
  </agent>
</show>
<!-- expect
0 Crab log enter
2 Crab log enter
4 Young log enter
-->

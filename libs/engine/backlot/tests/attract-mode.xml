<show rate="10">
  <agent name="Lure">
    <var name="isFilmOn" value="false"/>
    <use part="attract-mode" idle="20" busy="isFilmOn">
      <slide time="3">hud text "Touch me"</slide>
      <slide time="2">hud image fish.png</slide>
    </use>
    <action signal="WAVE"><asl>keepAwake();</asl></action>
  </agent>
  <agent name="Game"><use part="attract-mode" idle="5" activity="PLAY" begins="active"/></agent>
</show>

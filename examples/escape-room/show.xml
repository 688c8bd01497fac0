<!-- An hour to find a code and get out. While it runs, try: dramaturg send Game BEGIN Owls -->
<show name="Escape Room" rate="20">
  <client name="screen" kind="gfx"/>
  <sound name="speakers" folder="sounds"/>

  <include file="devices.xml"/>
  <include file="game.xml"/>
  <include file="countdown.xml"/>
  <include file="keypad.xml"/>
  <include file="hints.xml"/>
  <include file="reveal.xml"/>
  <include file="scores.xml"/>
  <include file="operator.xml"/>

  <function name="mmss" params="seconds">
    return %format('%02d:%02d', %floor(seconds / 60), seconds mod 60);
  </function>
</show>

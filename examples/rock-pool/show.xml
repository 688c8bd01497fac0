<!-- A touch pool whose creatures have minds. While it runs, try: dramaturg send Hand REACH 200 0 900 -->
<show name="Rock Pool" rate="20">
  <const name="LOW" value="-1500 0 -1500"/>
  <const name="HIGH" value="1500 600 1500"/>

  <include file="hand.xml"/>
  <include file="crab.xml"/>
  <include file="octopus.xml"/>
  <include file="anemone.xml"/>
  <include file="shrimps.xml"/>
  <include file="snails.xml"/>

  <agent name="Goby" count="12">
    <use part="flock" group="Goby" low="LOW" high="HIGH" speed="200" dash="600" sight="400" space="150" avoid="[Hand]" wary="500"/>
    <init><asl>appear('capsule', 30, '#c0c0c0');</asl></init>
  </agent>

  <agent name="Pool">
    <init>
      <gfxcommand>world water on</gfxcommand>
      <gfxcommand>camera at 0 2600 2600</gfxcommand>
      <gfxcommand>camera look 0 0 0</gfxcommand>
    </init>
  </agent>

  <function name="appear" params="shape size colour">
    %gfxcommand('system make {@SELF} as character');
    %gfxcommand('{@SELF} set character {@shape}');
    %gfxcommand('{@SELF} set size {@size} {@size} {@size}');
    %gfxcommand('{@SELF} set colour {@colour}');
    %gfxcommand('world add agent {@SELF}');
    %gfxcommand('world show {@SELF}', hold=false);
  </function>
</show>

<!-- A coin is tossed in each tick, and a net is to say how it fell two ticks ago. Nothing in the
     present input tells that. It is taught for 3,000 ticks, and then tried. -->
<const name="FEEDBACK" value="y"/>

<agent name="Pupil">
  <var name="coin" value="false"/>
  <var name="past" value="[false, false, false]"/>
  <var name="guess" value="false"/>
  <var name="right" value="0"/>
  <reflex>
    <asl>
      if (TICK gt 3000 and guess eq past[0]) right++;
      coin = %random() lt 0.5;
      past = [past[1], past[2], coin];
      if (TICK lt 3000) %teach(net, past[0]);
      else %think(net);
    </asl>
  </reflex>
  <mind name="net">
    <input name="coin"/><output name="guess"/>
    <network feedback="{@FEEDBACK}"/>
  </mind>
</agent>

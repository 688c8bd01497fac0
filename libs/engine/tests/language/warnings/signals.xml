<agent name="Fish" count="2"><action signal="FEED" params="grams"/></agent>
<agent name="Shark"><action signal="WAKE"/></agent>
<agent name="A">
  <init>
    <!-- warning «WKAE»: no action takes the signal WKAE | did you mean WAKE? -->
    <communique to="Shark" signal="WKAE"/>
    <!-- warning «WAKE»: no action of Fish takes the signal WAKE -->
    <communique to="Fish" signal="WAKE"/>
    <!-- warning «FEED»: Fish1 takes FEED with 1 argument, not 2 -->
    <communique to="Fish1" signal="FEED" args="1, 2"/>
    <!-- warning «WAKE»: no action of A takes the signal WAKE -->
    <audcommand done="WAKE">ring</audcommand>
  </init>
</agent>

<agent name="Fish" count="2" group="sea">
  <action signal="HI" params="how"><syscommand>log {@how} from {@SENDER}</syscommand></action>
</agent>
<agent name="Crab" like="Fish" group="shore hard">
  <action signal="START">
    <communique to="Fish2" signal="HI" args="'one'"/>
    <communique to="sea" signal="HI" args="'group'"/>
    <communique to="hard" signal="HI" args="'alone'"/>
    <communique to="{@SELF}" signal="HI" args="'self'"/>
    <communique to="*" signal="HI" args="'all'" after="2 * DT"/>
  </action>
</agent>
<agent name="SYSTEM"><action signal="HI"><syscommand>log heard</syscommand></action></agent>
<!-- expect
1 Fish1 log group from Crab
1 Fish2 log one from Crab
1 Fish2 log group from Crab
1 Crab log self from Crab
2 Fish1 log all from Crab
2 Fish2 log all from Crab
2 SYSTEM log heard
-->

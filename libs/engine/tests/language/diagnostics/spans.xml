<agent name="Rover">
  <var name="depth" value="0"/>
  <action signal="GO">
    <!-- error «one»: no variable named one -->
    <guard>1 &lt; 2 &amp;&amp; '🐟&#x1F41F;é' ne one</guard>
    <!-- error «&#116;wo»: no variable named two -->
    <guard>&#116;wo eq 1</guard>
    <asl><![CDATA[
      /*
      <!-- error «three»: no variable named three -->
      */ if (depth < 1 && depth > 0) depth = three;
    ]]></asl>
    <!-- error «four»: no variable named four -->
    <communique to="Rover" signal="GO" args="'&lt;🐟', four"/>
    <!-- error «six»: no variable named six -->
    <gfxcommand>🐟 &quot;{@six}&quot;<!-- 🐟 --></gfxcommand>
    <!-- error «seven»: no variable named seven -->
    <asl>depth = 1; <!-- a comment --> <![CDATA[depth = ]]>seven;</asl>
    <!-- error «true *       2»: cannot multiply a bool by a number -->
    <wait time="true *
      2"/>
  </action>
</agent>

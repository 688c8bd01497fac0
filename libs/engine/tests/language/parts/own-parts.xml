<!-- run ticks=65 -->
<show rate="10">
  <const name="step" value="100"/>
  <backlot folder="../studio"/>
  <use part="doorway" name="North" at="0 0 0" greeting="Hello"/>
  <use part="Doorway" name="South" at="0 0 5000" greeting="It's {@TICK}"/>
  <agent name="Ada"><var name="location" value="0 0 -1500"/><var name="linearVelocity" value="0 0 1000"/></agent>

  <agent name="Lamp">
    <var name="n" value="7"/>
    <use part="blink" times="n - 5"/>
    <function name="flash" params="count">%log('own {@count}');</function>
    <state name="done"><enter><asl>%log('added');</asl></enter></state>
    <action id="sigh" signal="START"/>
  </agent>
  <agent name="Copy" like="Lamp"><var name="n" value="6"/></agent>
  <agent name="Plain"><use part="blink" times="step / 100"/></agent>
</show>
<!-- expect
0 Lamp log own 0
0 Lamp log own 1
0 Copy log own 0
0 Plain log flash 0
0 Plain log sigh
1 Lamp log done
1 Lamp log added
1 Copy log done
1 Copy log added
1 Plain log done
11 North log Hello
61 South log It's 61
-->
==> backlot/blink.xml
<part>
  <param name="times" type="number"/>
  <function name="flash" params="step">%log('flash {@step}');</function>
  <state name="busy">
    <enter><asl>for (var n = 0; n lt times; n++) flash(n); %become('done');</asl></enter>
  </state>
  <state name="done"><enter><asl>%log('done');</asl></enter></state>
  <action id="sigh" signal="START"><asl>%log('sigh');</asl></action>
</part>
==> ../studio/blink.xml
<part>The show's own folder comes first, so this is never read.</part>
==> ../studio/doorway.xml
<part within="show">
  <param name="name" type="text"/>
  <param name="at" type="vector"/>
  <param name="greeting" type="text"/>
  <region name="{@name}-mat" center="{@at}" radius="450"/>
  <agent name="{@name}"><use part="greeter" where="{@name}-mat" words="{@greeting}"/></agent>
</part>
==> ../studio/greeter.xml
<part>
  <param name="where" type="text"/>
  <param name="words" type="text"/>
  <reflex edge="y"><guard>%inRegion(Ada, where)</guard><asl>%log(words);</asl></reflex>
</part>

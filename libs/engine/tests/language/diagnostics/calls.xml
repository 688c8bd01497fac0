<function name="f" params="a">
  <!-- error «%wait(1)»: a function cannot wait; the case that calls it can -->
  %wait(1);
</function>
<function name="uncalled">
  <!-- error «nowhere»: no variable named nowhere -->
  return nowhere;
</function>
<agent name="A">
  <init>
    <!-- error «wait»: <init> cannot wait; an action for START can -->
    <wait time="1"/>
    <!-- error «communique»: outside an action, a communique needs to="…" | to="{@SELF}" sends it to this agent -->
    <communique signal="GO"/>
  </init>
  <action signal="GO">
    <asl>
      <!-- error «f»: f takes 1 argument, not 2 -->
      f(1, 2);
      <!-- error «%clamp(1, 2)»: %clamp needs its argument high | it is written %clamp(x, low, high) -->
      %log(%clamp(1, 2));
      <!-- error «2»: %abs has too many arguments -->
      %log(%abs(1, 2));
      <!-- error «%random(6)»: %random takes both low and high, or neither -->
      %log(%random(6));
      <!-- error «%log»: %log gives no value -->
      %log(%log(1));
      <!-- error «afer»: %send has no option afer -->
      %send(SELF, 'GO', afer=1);
      <!-- error «key»: key is given twice -->
      %wait(1, key='a', key='b');
      <!-- error «SELF»: a command's kind must be written out -->
      %command(SELF, 'go');
      <!-- warning «%append»: %append changes nothing, and its result is not used | assign it to a variable -->
      %append([], 1);
    </asl>
    <!-- error «log»: log is not a kind of command -->
    <command kind="log">go</command>
    <!-- error «say "hi»: a double quote in this command is never closed -->
    <gfxcommand>say "hi</gfxcommand>
    <!-- error «GO ON»: "GO ON" is not a name: it has ' ' in it -->
    <communique signal="GO ON"/>
  </action>
</agent>

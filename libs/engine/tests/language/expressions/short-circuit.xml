<agent name="A">
  <function name="say" params="word, answer">%log(word); return answer;</function>
  <init>
    <asl>
      %log(say('a', false) and say('never', true));
      %log(say('b', true) or say('never', true));
      %log(say('c', true) ? say('d', 1) : say('never', 2));
    </asl>
  </init>
</agent>
<!-- expect
0 A log a
0 A log false
0 A log b
0 A log true
0 A log c
0 A log d
0 A log 1
-->

<agent name="A">
  <var name="n" value="0"/>
  <reflex>
    <asl>
      <!-- error «1»: expected ; after this -->
      n = 1 // one
      <!-- error «first»: no variable named first -->
      n = first;
      <!-- error «0»: expected ; after this -->
      var m = 0
      var k = m;
      n = k;
      <!-- error «,»: expected ;, found , | a number has a point before its fraction, as in 0.5 -->
      n = 0,5;
      <!-- error «int»: this does not start a statement | a local is declared with var, as in var n = 0; -->
      int i = 0;
      <!-- error «n»: expected (, found n -->
      if n gt 1 { n = 0; } else { n = 2; }
      <!-- error «=»: expected ), found = | to compare, write eq -->
      if (n = 1) n = 0;
      <!-- error «)»: expected ;, found ) -->
      for (var j = 0; j lt 3) { n++; }
      <!-- error «break»: break is outside any loop -->
      break;
      <!-- error «return»: return is outside any function -->
      return;
      <!-- error «edn»: no label named edn | did you mean end? -->
      goto edn;
      end:
      <!-- error «while»: while is a word of the language, so it cannot be a name -->
      var while = 1;
      <!-- error «}»: expected a value, found } -->
      }
      <!-- error «last»: no variable named last -->
      n = last;
    </asl>
    <!-- error «{»: this block is never closed with } -->
    <asl>if (true) { n++;</asl>
    <!-- error «/*»: this comment is never closed with */ -->
    <asl>n++; /* and so on</asl>
  </reflex>
</agent>

<agent name="A">
  <var name="n" value="0"/>
  <reflex>
    <!-- error «=»: expected an operator, found = | to compare, write eq -->
    <guard>n = 1</guard>
    <!-- error «not n eq 1»: not needs brackets here | write not (n eq 1) -->
    <guard>true and not n eq 1</guard>
    <!-- error «AND»: expected an operator, found AND | operators are written in lower case -->
    <guard>true AND true</guard>
    <!-- error «‘»: expected a value, found ‘ | put text in straight quotes, ' or " -->
    <guard>SELF eq ‘A’</guard>
    <!-- error «'»: this quote is never closed -->
    <guard>SELF eq 'A</guard>
    <!-- error «1»: expected ) after this -->
    <guard>(n eq 1</guard>
    <!-- error «t»: expected a value after this -->
    <guard>n gt</guard>
    <!-- error «0451»: a number cannot start with a zero | write '0451' for the text, or 451 for the number -->
    <guard>n eq 0451</guard>
    <!-- error «1.2.3»: 1.2.3 is not a number -->
    <guard>n eq 1.2.3</guard>
    <!-- error «,»: expected an operator, found , | a number has a point before its fraction, as in 0.5 -->
    <guard>n lt 0,5</guard>
    <!-- error «-true»: a bool cannot be negative -->
    <guard>-true</guard>
    <!-- error «2»: expected a comma or ], found 2 -->
    <guard>[1 2] eq []</guard>
    <!-- error «guard»: expected a value here -->
    <guard/>
    <!-- error «{@»: this is never closed with } | {@…} holds only a name; write {= …} for an expression, or {{ for a plain brace -->
    <gfxcommand>show {@n + 1}</gfxcommand>
    <!-- error «}»: expected a name, found } -->
    <gfxcommand>show {@}</gfxcommand>
  </reflex>
</agent>

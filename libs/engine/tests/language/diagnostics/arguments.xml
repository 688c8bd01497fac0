<agent name="A">
  <action signal="GO">
    <!-- error «2»: expected a comma, found 2 | put commas between values, as in 1, 2; a vector is written %vec(x, y, z) -->
    <communique signal="GO" args="1 2"/>
    <!-- error «words»: expected a comma, found words | put commas between values, and text in quotes, as in 1, 'two words' -->
    <communique signal="GO" args="two words"/>
  </action>
</agent>

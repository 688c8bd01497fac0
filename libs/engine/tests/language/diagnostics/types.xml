<agent name="A">
  <var name="n" value="0"/>
  <var name="t" value="a"/>
  <var name="l" value="[]"/>
  <reflex>
    <!-- error «n»: expected a bool, found a number | compare it, as in n ne 0 -->
    <guard>n</guard>
    <!-- error «t»: expected a bool, found text -->
    <guard>true and t</guard>
    <!-- error «1 lt n lt 3»: cannot compare a bool with a number for order | write a lt b and b lt c -->
    <guard>1 lt n lt 3</guard>
    <!-- error «location eq 0»: cannot compare a vector with a number -->
    <guard>location eq 0</guard>
    <asl>
      <!-- error «true»: expected a number, found a bool -->
      n = true;
      <!-- error «location»: expected text, found a vector | %text(…) makes text of anything -->
      t = location;
      <!-- error «5»: expected a vector, found a number | a vector is written %vec(x, y, z) -->
      location = 5;
      <!-- error «location * location»: cannot multiply a vector by a vector -->
      n = location * location;
      <!-- error «l += 1»: cannot add a number to a list | list = %append(list, item) adds an item -->
      l += 1;
      <!-- error «n»: only a list or a text has items, and this is a number -->
      n = n[0];
      <!-- error «%length(n)»: a number has no length -->
      n = %length(n);
      <!-- error «n»: expected an agent or a vector, found a number -->
      n = %getDistance(n, SELF);
      <!-- error «n»: expected a list, found a number -->
      for (var item in n) {}
      <!-- warning «'many'»: the text 'many' is not a number, so this will raise an exception -->
      n = 'many';
    </asl>
  </reflex>
</agent>

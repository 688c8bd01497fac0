<region name="lobby" min="0 0 0" max="1 1 1"/>
<agent name="Guest">
  <var name="mood" value="calm"/>
  <action signal="ENTER" params="where">
    <case><guard>where eq 'lobby' and mood ne 'lost'</guard></case>
    <!-- warning «'loby'»: no region named loby | did you mean lobby? -->
    <case><guard>where eq 'loby'</guard></case>
  </action>
  <action signal="LEAVE" params="where">
    <!-- warning «'attic'»: no region named attic -->
    <asl>if ('attic' ne where) %log(where);</asl>
  </action>
  <action signal="LEAVE"><asl>var where = mood; if (where eq 'attic') %log(where);</asl></action>
  <action signal="VISIT" params="where"><guard>where eq 'attic'</guard></action>
</agent>

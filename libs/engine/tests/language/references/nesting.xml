<agent name="Fish" count="3"><init><result>location.x = INDEX</result></init></agent>
<agent name="A">
  <var name="foo" value="bar"/>
  <var name="bar1" value="10"/>
  <var name="link" value="foo"/>
  <var name="list" value="[5, 6]"/>
  <trigger time="DT">
    <asl>
      %log({@{@foo}1} + 1);
      %log('{@{@{@link}}1} {@bar{= 3 - 2}} {@list[1]} {@{= 'li' + 'st'}[0]}');
      for (var i = 1; i le 3; i++) %log({@Fish{@i}.location});
      var part = 'x', field = 'location';
      %log([{@ Fish2 . {@field}.{@part} }, {@Fish{= 3}}.location.x, {@{= 'SELF'}}]);
    </asl>
  </trigger>
</agent>
<!-- expect
1 A log 11
1 A log 10 10 6 5
1 A log 1 0 0
1 A log 2 0 0
1 A log 3 0 0
1 A log [2, 3, 'A']
-->

<!-- It is taught the four cases in each tick, and says what it has learnt. -->
<agent name="Gate">
  <var name="a" value="false"/>
  <var name="b" value="false"/>
  <var name="differs" value="false"/>
  <mind name="net">
    <input name="a"/><input name="b"/><output name="differs"/>
    <network/>
  </mind>
  <reflex>
    <asl>
      var answers = [];
      for (var p in [false, true]) {
        for (var q in [false, true]) {
          answers = %append(answers, %ask(net, p, q));
          %think(net, p, q);
          %correct(net, p ne q);
        }
      }
      %log(%json(answers));
    </asl>
  </reflex>
</agent>

<agent name="A">
  <var name="team" value="The  A Team"/>
  <init>
    <syscommand>
      LOG   it's "odd   and
      {@team}
    </syscommand>
    <syscommand>log</syscommand>
    <syscommand>record times {@team} "well done" {= 1 / 4}</syscommand>
  </init>
</agent>
<!-- expect
0 A log it's "odd and The  A Team
0 A log
{"tick":0,"agent":"A","kind":"record","text":"times The  A Team well done 0.25","words":["times","The  A Team","well done","0.25"]}
-->

<show rate="1">
  <agent name="A">
    <trigger time="1">
      <result>linearVelocity.x = 5</result>
      <result>location = %vec(100, 0, 0)</result>
    </trigger>
    <trigger time="3"><asl>linearVelocity.x = 0;</asl></trigger>
  </agent>
  <agent name="B"><reflex><syscommand>log {@A.location.x}</syscommand></reflex></agent>
</show>
<!-- run ticks=5 -->
<!-- expect
0 B log 0
1 B log 0
2 B log 105
3 B log 110
4 B log 110
-->

<show rate="1">
  <agent name="Rocket">
    <init><asl>linearVelocity.x = 1e308;</asl></init>
    <trigger time="5"><syscommand>log {@linearVelocity}</syscommand></trigger>
  </agent>
</show>
<!-- expect
1 Rocket error «Rocket»: its motion is no longer finite, so it has been stopped
5 Rocket log 0 0 0
-->

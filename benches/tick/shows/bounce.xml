<!-- Balls that fall in a wind and bounce. bounce.lua is its twin. -->
<agent name="Ball" count="10000">
  <var name="sum" value="0"/>
  <init>
    <asl>
      location = %vec(INDEX mod 100 * 40, 200 + INDEX * 37 mod 1800, INDEX mod 71 * 50);
      linearVelocity = %vec(INDEX mod 13 * 10 - 60, 0, INDEX mod 7 * 20 - 60);
      linearAcceleration = %vec(INDEX mod 5 - 2, -9810, INDEX mod 3 - 1);
    </asl>
  </init>
  <reflex>
    <guard>location.y lt 0 and linearVelocity.y lt 0</guard>
    <result>linearVelocity.y *= -1</result>
    <result>sum += 1</result>
  </reflex>
</agent>

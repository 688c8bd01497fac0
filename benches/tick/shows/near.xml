<!-- The same fish, which only count their neighbours. near.lua is its twin. -->
<agent name="Fish" count="2000">
  <var name="sum" value="0"/>
  <init>
    <asl>
      location = %vec(INDEX * 7919 mod 10007 - 5000, INDEX * 104729 mod 2003, INDEX * INDEX * 31 mod 10009 - 5000);
      linearVelocity = %vec(INDEX mod 13 * 60 - 350, INDEX mod 5 * 20 - 40, INDEX mod 7 * 100 - 300);
    </asl>
  </init>
  <reflex>
    <guard>TICK gt 0</guard>
    <result>sum += %length(%near(Fish, 700))</result>
  </reflex>
</agent>

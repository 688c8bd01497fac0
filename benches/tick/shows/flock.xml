<!-- Fish that each steer by their neighbours in every tick. flock.lua is its twin. -->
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
    <asl>
      var push = %vec(0, 0, 0); var heading = %vec(0, 0, 0); var middle = %vec(0, 0, 0);
      var here = location; var seen = 0;
      for (var other in %near(Fish, 700)) {
        var offset = other.location - here;
        var far = %length(offset);
        if (far lt 350) push -= offset * (1 - far / 350);
        heading += other.linearVelocity;
        middle += offset;
        seen++;
      }
      var v = linearVelocity - here * 0.001;
      if (seen gt 0) v += push * 0.02 + (heading / seen - linearVelocity) * 0.02 + middle / seen * 0.005;
      linearVelocity = v * (500 / %length(v));
    </asl>
  </reflex>
</agent>

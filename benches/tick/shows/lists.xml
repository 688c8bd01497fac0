<!-- A sieve, a sort by insertion, and sums over lists. lists.lua is its twin. -->
<agent name="Worker">
  <var name="sum" value="0"/>
  <reflex>
    <asl>
      var sieve = [];
      for (var i = 0; i lt 20000; i++) sieve = %append(sieve, 1);
      var primes = [];
      for (var n = 2; n lt 20000; n++) {
        if (sieve[n] eq 0) continue;
        primes = %append(primes, (n * 7919 + TICK) mod 10007);
        for (var k = n * n; k lt 20000; k += n) sieve[k] = 0;
      }
      for (var at = 1; at lt 400; at++) {
        var item = primes[at]; var to = at;
        while (to gt 0 and primes[to - 1] gt item) { primes[to] = primes[to - 1]; to--; }
        primes[to] = item;
      }
      var total = 0;
      for (var round = 0; round lt 10; round++) {
        for (var j = 0; j lt %length(primes); j++) total += primes[j] * j;
        for (var prime in primes) total += prime;
      }
      sum += total;
    </asl>
  </reflex>
</agent>

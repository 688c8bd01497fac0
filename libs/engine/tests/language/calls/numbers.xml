<agent name="A">
  <init>
    <asl>
      %log([%abs(-2), %abs(2), %sign(-0.1), %sign(0), %sign(9), %floor(-1.5), %floor(1.5), %ceil(-1.5), %ceil(1.2)]);
      %log([%round(0.5), %round(-0.5), %round(2.5), %round(2.4), %round(1.125, 2), %round(1250, -2)]);
      %log([%sqrt(6.25), %pow(2, 10), %pow(4, -0.5), %exp(0), %ln(%exp(2)), %exp(1)]);
      %log([%min(3, 1, 2), %max(3, 7), %min([4, -4]), %max([4, '10']), %min(5), %max('2', 1)]);
      %log([%clamp(5, 0, 3), %clamp(-5, 0, 3), %clamp(2, 0, 3)]);
      %log([%lerp(10, 20, 0.25), %lerp(10, 20, 2), %lerp('1', '3', 0.5), %lerp(%vec(0, 0, 0), %vec(2, 4, 6), 0.5)]);
    </asl>
  </init>
</agent>
<!-- expect
0 A log [2, 2, -1, 0, 1, -2, 1, -1, 2]
0 A log [1, -1, 3, 2, 1.13, 1300]
0 A log [2.5, 1024, 0.5, 1, 2, 2.718281828459]
0 A log [1, 7, -4, 10, 5, 2]
0 A log [3, 0, 2]
0 A log [12.5, 30, 2, 1 2 3]
-->

<show rate="1">
  <agent name="A">
    <action signal="START">
      <asl>
        for (var colour in ['red', 'blue']) {
          for (var i = 1; i le 2; i++) { %log('{@colour} {@i}'); %wait(i); }
        }
        var n = 0;
        top: if (n lt 2) { n++; %wait(1); goto top; }
      </asl>
      <syscommand>log done</syscommand>
    </action>
  </agent>
</show>
<!-- expect
0 A log red 1
1 A log red 2
3 A log blue 1
4 A log blue 2
8 A log done
-->

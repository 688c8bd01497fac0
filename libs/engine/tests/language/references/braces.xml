<agent name="A">
  <var name="n" value="1"/>
  <init>
    <syscommand>log {{@n} {{= n} {n} {"n":{@n}} {{{@n}} {= '}' + n} {= '{@n}{{'}</syscommand>
    <asl>if (true) {{@n} = 2;} %log('{{@n} {@n}');</asl>
  </init>
</agent>
<!-- expect
0 A log {@n} {= n} {n} {"n":1} {1} }1 1{
0 A log {@n} 2
-->

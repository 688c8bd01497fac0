<agent name="A">
  <init><syscommand>log {= %exists(SYSTEM)} {@SYSTEM.location} {= %members('*')}</syscommand></init>
</agent>
<!-- expect
0 A log true 0 0 0 ['A', 'SYSTEM']
-->

<!-- run ticks=25 -->
<show rate="10">
  <agent name="Camera"><camera/></agent>
  <agent name="Ann">
    <var name="linearVelocity" value="0 0 1000"/>
    <action signal="START"><shot idiom="establishing" subject="SELF" done="CUT"/></action>
    <trigger time="0.5"><shot idiom="tracking" subject="SELF" time="1" done="CUT"/></trigger>
    <trigger time="1"><asl>%log(%round(Camera.linearVelocity.z));</asl></trigger>
    <trigger time="1.1"><shot idiom="over-the-shoulder" subject="SELF"/></trigger>
    <trigger time="1.2"><shot idiom="tracking" subject="SELF" camera="SELF"/></trigger>
    <trigger time="1.7"><shot idiom="tracking" subject="SELF" done="CUT"/></trigger>
    <trigger time="2"><syscommand>reset Camera</syscommand></trigger>
    <action signal="CUT" params="how"><asl>%log('{@how} {= %filming()} {@Camera.linearVelocity}');</asl></action>
  </agent>
</show>
<!-- expect
1 Camera camera establishing Ann
6 Camera camera tracking Ann
6 Ann log failed ['establishing', 'Ann'] 0 0 0
10 Ann log 1000
11 Ann error «shot idiom="over»: over-the-shoulder needs an other
12 Ann error «shot idiom="tracking" subject="SELF" camera»: Ann has no <camera>
16 Ann log ok [] 0 0 0
18 Camera camera tracking Ann
22 Ann log failed [] 0 0 0
-->

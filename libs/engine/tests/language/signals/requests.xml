<agent name="A">
  <init><request service="weather" reply="SKY" args="'Oslo', 2"/></init>
  <action signal="START"><asl>%request('tides', 'SEA', timeout=1);</asl></action>
  <action signal="SKY" params="status, answer"><syscommand>log {@status}: {@answer}</syscommand></action>
  <action signal="SEA" params="status"><syscommand>log {@status} from {@SENDER}</syscommand></action>
</agent>
<!-- expect
1 A log failed: no service offers weather
1 A log failed from SYSTEM
-->

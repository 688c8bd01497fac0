<client name="dome" kind="gfx" group="screens"/>
<include file="part.xml"/>
<agent name="A">
  <action signal="GO">
    <!-- warning «screnes»: no client or group of clients named screnes is declared | did you mean screens? -->
    <gfxcommand to="screnes">go</gfxcommand>
    <!-- warning «dome»: dome is not declared to take aud commands -->
    <audcommand to="dome">go</audcommand>
    <!-- warning «gfxcommand»: this command is empty, so nothing is sent -->
    <gfxcommand/>
    <!-- warning «idle»: a key does nothing without after="…" -->
    <communique signal="GO" key="idle"/>
    <!-- warning «idel»: no wait or communique has the key idel | did you mean idle? -->
    <cancel key="idel"/>
    <!-- warning «size»: no agent has a variable named size -->
    <asl>%log(SENDER.size);</asl>
  </action>
  <!-- warning «case»: no case comes before this else, so it always holds -->
  <reflex><case else="y"/></reflex>
  <state name="first"/>
  <!-- warning «lonely»: nothing enters the state lonely -->
  <state name="lonely"/>
</agent>
==> part.xml
<!-- warning «rate»: rate is ignored in an included file -->
<show name="Part" rate="30"/>

<agent name="Guest" count="2">
  <listener/>
  <var name="friend" value="Guest1"/>
  <action signal="ASK">
    <say to="{@SENDER}">Yes.</say>
    <say to="{@friend}">Yes.</say>
    <say to="SELF">Yes.</say>
    <say to="*">Yes.</say>
    <asl>%say(to=friend, text='Yes.');</asl>
    <!-- error «friend»: no agent or group named friend | for the agent that friend names, write {@friend} -->
    <say to="friend">Yes.</say>
    <!-- error «Gust»: no agent or group named Gust | did you mean Guest? -->
    <say to="Gust">Yes.</say>
    <!-- error «INDEX»: expected an agent, a group or a list, found a number -->
    <asl>%say(to=INDEX, text='Yes.');</asl>
  </action>
</agent>

<!-- A visit lasts from the first touch until the screen has been left alone for idleTime. -->
<agent name="Guide">
  <var name="visits" value="0" persist="y"/>
  <var name="idleTime" value="45"/> <!-- seconds -->
  <var name="topics" value="['ammonites', 'mosasaurs', 'chalk']"/>
  <var name="languages" value="['en', 'de']"/> <!-- Each visit begins in the first. -->
  <var name="language" value="en"/>
  <var name="prompt" value=""/>
  <var name="story" value=""/>

  <listener language="{@language}"/>

  <!-- Brings the screen up to date. The prompt is a key in lines.csv. -->
  <function name="show" params="page, key">
    prompt = key;
    %gfxcommand('kiosk state {@page}', keep='state', hold=false);
    %gfxcommand('hud text "{= key eq '' ? key : %tr(key, language, story)}"', keep='text');
  </function>
  <function name="speak" params="tag">
    language = tag;
    %gfxcommand('kiosk language {@tag}', keep='language', hold=false);
    for (var topic in topics) {
      %gfxcommand('kiosk topic {@topic} {= %tr(topic, tag)}', keep=topic, hold=false);
    }
  </function>

  <action signal="START"><asl>speak(languages[0]);</asl></action>
  <action signal="CLOSE"><become state="asleep"/></action>

  <action signal="LANGUAGE" params="tag">
    <guard>%contains(languages, tag) and tag ne language</guard>
    <asl>
      speak(tag);
      if (STATE eq 'narrating') %send(SELF, 'CHOOSE', story);
      else if (STATE ne 'welcome') show(STATE, prompt);
    </asl>
  </action>

  <action signal="CHOOSE" params="topic">
    <guard>(STATE eq 'menu' or STATE eq 'narrating') and %contains(topics, topic)</guard>
    <asl>story = topic; show('narrating', 'story-of');</asl>
    <hush/>
    <say line="story-{@topic}" done="NARRATED"/>
    <become state="narrating"/>
  </action>

  <state name="asleep">
    <enter><asl>show(STATE, '');</asl></enter>
    <action signal="OPEN"><become state="attract"/></action>
  </state>

  <state name="attract">
    <enter><asl>if (language ne languages[0]) speak(languages[0]); show(STATE, 'touch');</asl></enter>
    <action signal="TOUCH"><become state="welcome"/></action>
  </state>

  <!-- Counting here, and not in TOUCH, makes one visit of two fingers that land in the same tick. -->
  <state name="welcome">
    <enter>
      <asl>visits++;</asl>
      <syscommand>record visits {@visits}</syscommand>
      <become state="menu"/>
    </enter>
  </state>

  <!-- The idle timer belongs to this state, so it is cancelled when a narration begins, and starts
       afresh when one ends. -->
  <state name="menu">
    <enter>
      <asl>show(STATE, 'choose');</asl>
      <communique to="{@SELF}" signal="IDLE" after="idleTime" key="idle"/>
    </enter>
    <action signal="TOUCH">
      <communique to="{@SELF}" signal="IDLE" after="idleTime" key="idle"/>
    </action>
    <action signal="IDLE"><become state="attract"/></action>
  </state>

  <!-- NARRATED comes when the subtitle has been read and the speech is over, so a dead player cannot
       hang the kiosk. After the hush, only the last story that was chosen counts. -->
  <state name="narrating">
    <action signal="NARRATED"><become state="menu"/></action>
  </state>
</agent>

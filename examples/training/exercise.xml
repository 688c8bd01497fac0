<!-- The screen, the keys, the score, and the next run. -->
<agent name="Exercise">
  <var name="began" value="0"/>
  <var name="firstPerson" value="false"/>

  <init>
    <gfxcommand>input to {@SELF}</gfxcommand>
    <gfxcommand>world background #0f4fb0 #a8c6e6</gfxcommand>
    <gfxcommand>world sun from -6 6 -6</gfxcommand>
    <gfxcommand>world shadows on</gfxcommand>
    <gfxcommand>world ambient 40%</gfxcommand>
  </init>

  <function name="view" params="own">
    firstPerson = own;
    %gfxcommand(own ? 'camera follow Head hiding Trainee' : 'camera follow Camera',
                keep='camera', hold=false);
    %gfxcommand('hud crosshair {= own ? 'on' : 'off'}', keep='crosshair', hold=false);
  </function>

  <action signal="KEY_DOWN" params="key">
    <case><guard>key eq 'v'</guard><asl>view(not firstPerson);</asl></case>
    <case>
      <guard>key eq 'l'</guard>
      <communique to="Trainee" signal="LANGUAGE" args="Trainee.language eq 'en' ? 'de' : 'en'"/>
    </case>
  </action>

  <!-- Someone who opens the stage on a run that nobody is playing gets it from the start. -->
  <action signal="ONLINE" params="client">
    <guard>%contains(client, 'stage') and CLOCK - began gt 1</guard>
    <guard>%getDistance(Trainee, Trainee.start) lt 100 and Rifle.shots eq 0</guard>
    <become state="resetting"/>
  </action>

  <!-- Whenever what they show changes. -->
  <var name="shown" value=""/>
  <reflex>
    <guard>shown ne Trainee.language + Trainee.health</guard>
    <asl>var language = Trainee.language; shown = language + Trainee.health;</asl>
    <gfxcommand keep="title" hold="n">hud title {= %tr('title', language)} {= %tr('objective', language)}</gfxcommand>
    <gfxcommand keep="health" hold="n">hud readout {= %tr('health', language)} {@Trainee.health}</gfxcommand>
    <gfxcommand keep="help" hold="n">
      hud help {= %tr('help-move', language)} {= %tr('help-fire', language)} {= %tr('help-smoke', language)}
        {= %tr('help-view', language)} {= %tr('help-language', language)}
    </gfxcommand>
  </reflex>

  <state name="running">
    <enter>
      <asl>began = CLOCK; view(false); note('begin', %round(1 / DT));</asl>
      <gfxcommand keep="review" hold="n">hud panel off</gfxcommand>
    </enter>

    <!-- The first touch of a control ends the opening shots. -->
    <action signal="STEER" params="right, forwards">
      <asl>if (not firstPerson and not %holds('breached')) view(true);</asl>
      <communique to="Head" signal="STEER" args="right, forwards"/>
    </action>
    <action signal="DRAG" params="right, down">
      <guard>firstPerson</guard>
      <communique to="Head" signal="DRAG" args="right, down"/>
    </action>
    <action signal="CLICK" params="agent, origin, direction">
      <guard>firstPerson and Trainee.health gt 0</guard>
      <communique to="Rifle" signal="SHOOT" args="direction"/>
    </action>
    <action signal="KEY_DOWN" params="key">
      <case><guard>key eq 'Space'</guard><communique to="Trainee" signal="FIRE"/></case>
      <case><guard>key eq 'g'</guard><communique to="Trainee" signal="THROW"/></case>
    </action>
    <action signal="BUTTON_DOWN" params="button">
      <communique to="Trainee" signal="{= button eq 'b' ? 'THROW' : 'FIRE'}"/>
    </action>

    <action signal="BRIEFED"><asl>view(true);</asl></action>
    <action signal="BREACHED"><asl>view(true);</asl><communique to="Instructor" signal="ENOUGH"/></action>
    <action signal="CUT_SCENE"><asl>view(false);</asl><communique to="Guard" signal="STAND_DOWN"/></action>

    <action signal="ENDED"><communique to="{@SELF}" signal="OVER" args="'passed'"/></action>
    <action signal="STRANDED"><communique to="{@SELF}" signal="OVER" args="'stranded'"/></action>
    <action signal="OVER" params="verdict">
      <asl>
        var seconds = %round(CLOCK - began);
        var heading = %tr('heading-' + verdict, Trainee.language);
        var score = %tr('score', Trainee.language, seconds, Rifle.shots, Rifle.hits, Trainee.health);
        note('end', verdict);
        view(false);
      </asl>
      <gfxcommand keep="review" hold="n">hud panel {@heading} {@score}</gfxcommand>
      <communique to="Instructor" signal="JUDGE" args="verdict"/>
      <communique to="Guard" signal="STAND_DOWN"/>
      <communique to="Head" signal="STEER" args="0, 0"/>
      <shot idiom="establishing" subject="Trainee" time="15"/>
      <become state="review"/>
    </action>
  </state>

  <state name="review">
    <trigger time="15"><become state="resetting"/></trigger>
    <action signal="KEY_DOWN" params="key"><guard>key eq 'Enter'</guard><become state="resetting"/></action>
  </state>

  <state name="resetting">
    <enter>
      <syscommand>reset people</syscommand>
      <syscommand>reset props</syscommand>
      <syscommand>reset Camera</syscommand>
      <begin/>
      <become state="running"/>
    </enter>
  </state>
</agent>

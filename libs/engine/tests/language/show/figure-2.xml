<agent name="Rover" type="model">
  <init>
    <!--create Rover-->
    <gfxcommand>system make {@SELF} as
      character</gfxcommand>
    <gfxcommand>{@SELF} set character
      MRSC_rov.rov</gfxcommand>
    <gfxcommand>world add agent
      {@SELF}</gfxcommand>
    <gfxcommand hold="n">world show
      {@SELF}</gfxcommand>

    <audcommand>system make {@SELF} as
      character</audcommand>
    <audcommand>Surround show
      {@SELF}</audcommand>
    <audcommand hold="n">{@SELF} loop
      MRSC_audio.rov</audcommand>
  </init>
</agent>
<!-- expect
{"tick":0,"agent":"Rover","kind":"gfx","to":"*","hold":true,"text":"system make Rover as character","words":["system","make","Rover","as","character"]}
{"tick":0,"agent":"Rover","kind":"gfx","to":"*","hold":true,"text":"Rover set character MRSC_rov.rov","words":["Rover","set","character","MRSC_rov.rov"]}
{"tick":0,"agent":"Rover","kind":"gfx","to":"*","hold":true,"text":"world add agent Rover","words":["world","add","agent","Rover"]}
{"tick":0,"agent":"Rover","kind":"gfx","to":"*","hold":false,"text":"world show Rover","words":["world","show","Rover"]}
{"tick":0,"agent":"Rover","kind":"aud","to":"*","hold":true,"text":"system make Rover as character","words":["system","make","Rover","as","character"]}
{"tick":0,"agent":"Rover","kind":"aud","to":"*","hold":true,"text":"Surround show Rover","words":["Surround","show","Rover"]}
{"tick":0,"agent":"Rover","kind":"aud","to":"*","hold":false,"text":"Rover loop MRSC_audio.rov","words":["Rover","loop","MRSC_audio.rov"]}
-->

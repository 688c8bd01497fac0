<tests>
  <recording name="ticks 12 to 23" version="1">
    <tick number="12">
      <send to="Plot" signal="NEXT"/>
      <expect command="act 2" kind="gfx" from="Plot"/>
      <expect command="lamp set 40%" kind="sfx" from="Plot"/>
      <expect record="acts 2" from="Plot"/>
    </tick>
    <tick number="18">
      <send to="Plot" signal="NEXT"/>
      <expect command="act 3" kind="gfx" from="Plot"/>
      <expect command="lamp set 60%" kind="sfx" from="Plot"/>
      <expect record="acts 3" from="Plot"/>
    </tick>
    <tick number="22">
      <send to="Plot" signal="SPEAK"/>
      <expect command="speech" kind="gfx" from="Plot"/>
    </tick>
    <tick number="23">
      <expect that="Plot.act eq 3"/>
      <expect that="Plot.ever eq 3"/>
    </tick>
    <snapshot>{"version":1,"clock":{"tick":12,"elapsed":12,"rate":50.0,"now":{"year":2026,"month":12,"day":29,"weekday":2,"hour":22,"minute":46},"seed":8561239522708683,"restarts":0},"phase":"running","debug":false,"online":["bridge","dome","lamp"],"troupes":{"Plot":{"names":["Plot"],"indexes":{"all":0.0},"states":{"all":null},"variables":{"act":{"all":1},"angularAcceleration":{"all":{"x":0,"y":0,"z":0}},"angularVelocity":{"all":{"x":0,"y":0,"z":0}},"ever":{"all":1},"linearAcceleration":{"all":{"x":0,"y":0,"z":0}},"linearVelocity":{"all":{"x":0,"y":0,"z":0}},"location":{"all":{"x":0,"y":0,"z":0}},"orientation":{"all":{"x":0,"y":0,"z":0}}},"triggers":{}},"SYSTEM":{"names":["SYSTEM"],"indexes":{"all":0.0},"states":{"all":null},"variables":{"angularAcceleration":{"all":{"x":0,"y":0,"z":0}},"angularVelocity":{"all":{"x":0,"y":0,"z":0}},"linearAcceleration":{"all":{"x":0,"y":0,"z":0}},"linearVelocity":{"all":{"x":0,"y":0,"z":0}},"location":{"all":{"x":0,"y":0,"z":0}},"orientation":{"all":{"x":0,"y":0,"z":0}}},"triggers":{}}},"destroyed":[],"spawned":[],"spawn_counts":{},"agendas":{},"post":{"notices":[],"errors":[],"communiques":[]},"requests":{"next":0,"rows":{}},"kept":{"Plot":{"init":[{"id":{"tick":0,"index":0},"agent":"Plot","kind":"gfx","to":null,"text":"make set","words":["make","set"],"hold":true,"init":true,"timeout":10.0,"expires":null,"done":null,"cause":null}],"keeps":{"title":{"id":{"tick":7,"index":0},"agent":"Plot","kind":"gfx","to":null,"text":"act 1","words":["act","1"],"hold":true,"init":false,"timeout":10.0,"expires":null,"done":null,"cause":{"tick":7,"index":0}}}}},"shelf":{},"folds":[],"extensions":{"devices":{"version":1,"state":{"courses":{"lamp":{"":{"fade":null,"to":51}}},"held":{},"rate":50.0}},"regions":{"version":1,"state":{}},"services":{"version":1,"state":["causal","los","mediator","path","trajectory"]}}}</snapshot>
  </recording>
</tests>

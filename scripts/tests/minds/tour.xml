<!-- Each ant chooses a place in each tick, and logs the tours that are its best so far. -->
<show rate="52">
  <!-- TSPLIB's berlin52: 52 places in Berlin, by Martin Groetschel, in Gerhard Reinelt's collection. -->
  <const name="PLACES" value="[
    [565, 575], [25, 185], [345, 750], [945, 685], [845, 655], [880, 660], [25, 230], [525, 1000],
    [580, 1175], [650, 1130], [1605, 620], [1220, 580], [1465, 200], [1530, 5], [845, 680], [725, 370],
    [145, 665], [415, 635], [510, 875], [560, 365], [300, 465], [520, 585], [480, 415], [835, 625],
    [975, 580], [1215, 245], [1320, 315], [1250, 400], [660, 180], [410, 250], [420, 555], [575, 665],
    [1150, 1160], [700, 580], [685, 595], [685, 610], [770, 610], [795, 645], [720, 635], [760, 650],
    [475, 960], [95, 260], [875, 920], [700, 500], [555, 815], [830, 485], [1170, 65], [830, 610],
    [605, 625], [595, 360], [1340, 725], [1740, 245]]"/>
  <const name="ALPHA" value="1"/>

  <agent name="Map">
    <var name="names" value="[]"/>
    <var name="lengths" value="[]"/>
    <init>
      <asl>
        for (var a in PLACES) {
          var row = [];
          for (var b in PLACES) row = %append(row, %round(%length(%vec(a[0] - b[0], a[1] - b[1], 0))));
          lengths = %append(lengths, row);
          names = %append(names, %text(%length(names)));
        }
      </asl>
    </init>
  </agent>

  <agent name="Ant" count="20">
    <var name="at" value="" type="text"/>
    <var name="options" value="[]"/>
    <var name="tour" value="[]"/>
    <var name="best" value="1000000"/>
    <mind name="route" done="THERE">
      <input name="at"/>
      <input name="options"/>
      <input name="costs" value="costs()"/>
      <output name="at"/>
      <ants alpha="{@ALPHA}" beta="4" halflife="2" floor="0.001" twoway="y"/>
    </mind>

    <function name="costs">
      var row = Map.lengths[at];
      var costs = [];
      for (var place in options) costs = %append(costs, row[place]);
      return costs;
    </function>

    <action signal="START"><asl>%send(SELF, 'THERE');</asl></action>

    <action signal="THERE">
      <asl>
        if (%length(tour) eq 52) {
          var length = 0;
          for (var i = 0; i lt 52; i++) length += Map.lengths[tour[i]][tour[(i + 1) mod 52]];
          if (length lt best) %log(%json(tour));
          best = %min(best, length);
          %reward(route, %pow(7000 / length, 8));
          tour = [];
        }
        if (tour eq []) {
          options = Map.names;
          at = options[%floor(%random(0, 52))];
        }
        tour = %append(tour, at);
        options = %length(tour) lt 52 ? %remove(options, %find(options, at)) : [tour[0]];
        %think(route);
      </asl>
    </action>
  </agent>
</show>

<!-- A shoal with no leader: each fish steers by the few others that it can see. -->
<agent name="Fish" type="model" count="200">
  <use part="flock" group="Fish" low="Tank.low" high="Tank.high" speed="500" dash="1200" avoid="[Rover, Elasmosaur]"/>
</agent>

<operator title="Front desk">
  <section label="Visitors">
    <readout label="Visits so far" value="Guide.visits"/>
    <readout label="The kiosk is" value="Hours.STATE"/>
    <readout label="Language" value="Guide.language"/>
  </section>
  <section label="Equipment"><health of="screen projector speakers"/></section>

  <!-- The screen stands in a public place, so it is given the operator's token, and not the author's. -->
  <allow client="screen"/>
  <allow to="Guide" signal="TOUCH CHOOSE LANGUAGE"/>
</operator>

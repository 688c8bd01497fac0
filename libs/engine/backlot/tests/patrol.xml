<show rate="10">
  <agent name="Guard">
    <use part="patrol" speed="1000">
      <point at="1000 0 0" rest="2"/>
      <point at="1000 0 2000"/>
      <point at="0 0 2000"/>
    </use>
  </agent>
  <agent name="Tram">
    <use part="patrol" order="bounce" start="DEPART">
      <point at="100 0 0"/><point at="200 0 0"/><point at="300 0 0"/>
    </use>
  </agent>
  <agent name="Usher">
    <use part="patrol" order="once"><point at="0 0 500"/><point at="Tram.location"/></use>
  </agent>
</show>

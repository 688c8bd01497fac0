<show rate="10">
  <agent name="Hints">
    <var name="isSolved" value="false"/>
    <var name="team" value="Owls"/>
    <use part="hint-ladder" every="100" stays="10" stuck="not isSolved" sound="chime.wav">
      <hint>
        It's on the shelf,
        {@team}.
      </hint>
      <hint after="30" text='Read "Fahrenheit 451".'/>
      <hint>Type 0451.</hint>
    </use>
  </agent>
</show>

<show rate="10">
  <agent name="Ghost">
    <var name="hasKey" value="false"/>
    <use part="dialogue" patience="30">
      <node name="hello" say="Who's there?">
        <choice to="name" when="not %contains(heard, 'name')">Who are you?</choice>
        <choice to="hello" when="not hasKey" signal="GIVE">Give me the key</choice>
        <choice to="bye" when="hasKey">Thank you</choice>
        <choice>Run</choice>
      </node>
      <node name="name" say="The librarian." to="hello" time="3"/>
      <node name="bye" say="Hush." signal="HUSH" time="2"/>
    </use>
    <action signal="GIVE"><asl>hasKey = true;</asl></action>
    <action signal="HUSH"/>
  </agent>
</show>

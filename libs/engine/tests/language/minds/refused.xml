<agent name="A">
  <var name="x" value="0"/>
  <var name="word" value="red"/>
  <!-- error «mind»: a mind has one algorithm -->
  <mind name="empty"/>
  <!-- error «often»: "often" is not a period -->
  <mind name="tip" every="often">
    <input name="x" min="0" max="1"/><output name="x" min="0" max="1"/>
    <fuzzy><curve of="x" name="low" triangle="0 0 1"/><rule if="x.low" then="x.low"/></fuzzy>
  </mind>
  <mind name="rules">
    <input name="x" min="0" max="1"/><output name="x" min="0" max="1"/>
    <fuzzy>
      <!-- error «1 0 2»: expected three corners from left to right, as in 0 5 10 -->
      <curve of="x" name="low" triangle="1 0 2"/>
      <!-- error «lwo»: x has no curve named lwo | did you mean low? -->
      <rule if="x.lwo" then="x.low"/>
    </fuzzy>
  </mind>
  <!-- error «wrod»: A has no variable named wrod | did you mean word? -->
  <mind name="typo"><input name="x"/><output name="wrod"/><network/></mind>
  <!-- error «word»: word must be a number, a bool or one of some texts -->
  <mind name="open"><input name="x"/><output name="word"/><network/></mind>
  <!-- error «gone.json»: cannot read gone.json: there is no such file; dramaturg train writes one -->
  <mind name="lost"><input name="x"/><output name="x"/><network model="gone.json"/></mind>
  <!-- error «later.json»: cannot read later.json: it has version 2, and this release reads up to 1 -->
  <mind name="later"><input name="x"/><output name="x"/><network model="later.json"/></mind>
  <!-- error «short.json»: cannot read short.json: it is damaged: it should have 4 weights, none over 1000000000 -->
  <mind name="short"><input name="x"/><output name="x"/><network model="short.json"/></mind>
  <!-- error «x»: a gene that is a number needs min and max -->
  <mind name="genes"><input name="fitness" value="1"/><output name="x"/><genetic/></mind>
  <action signal="GO">
    <!-- error «tip»: %teach is not for tip, which is a <fuzzy> mind -->
    <teach mind="tip" outputs="1"/>
    <!-- error «tip»: tip takes 1 input, not 2 -->
    <asl>x = %ask(tip, 1, 2);</asl>
    <!-- error «tpi»: no mind named tpi | did you mean tip? -->
    <think mind="tpi"/>
  </action>
</agent>
<agent name="B">
  <!-- error «tip»: B has no mind named tip -->
  <action signal="GO"><think mind="tip"/></action>
</agent>
==> later.json
{"format": "dramaturg-network", "version": 2}
==> short.json
{"format": "dramaturg-network", "version": 1, "hidden": 1, "depth": 0, "weights": [1],
 "inputs": [{"name": "x", "type": "bool"}], "outputs": [{"name": "x", "type": "bool"}]}

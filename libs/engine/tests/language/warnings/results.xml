<agent name="Till">
  <var name="stock" value="1"/>
  <var name="sold" value="0"/>
  <action signal="BUY">
    <!-- warning «stock»: this guard reads stock, which its own result writes -->
    <guard>stock gt 0</guard>
    <result>stock -= 1</result>
    <!-- warning «stock»: this reads the old value of stock | to see the new value at once, assign in <asl> -->
    <gfxcommand>left {@stock}</gfxcommand>
  </action>
  <reflex>
    <result>sold = sold + 1</result>
    <!-- warning «sold»: this reads the old value of sold -->
    <result>sold = sold * 2</result>
  </reflex>
</agent>

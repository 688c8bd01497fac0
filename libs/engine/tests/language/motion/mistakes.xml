<!-- error «0»: this must be more than 0 -->
<agent name="A"><body radius="1" mass="0"/></agent>
<!-- error «2»: a sensor has no mass: it would fall through the floor -->
<agent name="B"><body radius="1" mass="2" sensor="y"/></agent>
<!-- error «1620»: only a body with mass falls -->
<agent name="C"><body radius="1" gravity="1620"/></agent>
<!-- error «1.5»: this must be from 0 to 1 -->
<agent name="D"><body radius="1" mass="1" bounce="1.5"/></agent>
<!-- error «heavy»: no variable named heavy -->
<agent name="E"><body radius="1" mass="heavy"/></agent>

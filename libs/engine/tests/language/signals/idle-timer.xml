<show rate="10">
  <agent name="Kiosk">
    <action signal="TOUCH" params="n">
      <syscommand>log {= %timeLeft('idle')} left</syscommand>
      <communique to="Kiosk" signal="IDLE" args="n" after="0.3" key="idle"/>
      <communique to="Kiosk" signal="ECHO" args="n" after="0.3"/>
    </action>
    <action signal="IDLE" params="n"><syscommand>log idle after {@n}</syscommand></action>
    <action signal="ECHO" params="n"><syscommand>log echo {@n}</syscommand></action>
  </agent>
</show>
<!-- input
{"tick":2,"to":"Kiosk","signal":"TOUCH","args":[1]}
{"tick":4,"to":"Kiosk","signal":"TOUCH","args":[2]}
-->
<!-- expect
2 Kiosk log 0 left
4 Kiosk log 0.1 left
5 Kiosk log echo 1
7 Kiosk log idle after 2
7 Kiosk log echo 2
-->

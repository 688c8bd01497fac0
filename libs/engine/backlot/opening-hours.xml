<part>
  <doc>
    Opens and closes by the wall clock.

    It asks what the time is, and does not count the hours to the next opening. So it is right after
    a boot at any time, and on the days when the clocks change. Hours that close before they open
    run past midnight. Its states are `booting`, `open` and `closed`.
  </doc>
  <example><![CDATA[
    <agent name="Hours">
      <use part="opening-hours" opens="10:00" closes="18:00" days="[2, 3, 4, 5, 6, 7]" holidays="['12-25']">
        <day weekday="5" opens="10:00" closes="22:00"/>
      </use>
      <state name="open"><enter><gfxcommand keep="text">hud text "Welcome"</gfxcommand></enter></state>
      <state name="closed"><enter><gfxcommand keep="text">hud text "Closed"</gfxcommand></enter></state>
    </agent>
  ]]></example>

  <param name="opens" type="time">When a day begins.</param>
  <param name="closes" type="time">When it ends.</param>
  <param name="days" type="list" default="[1, 2, 3, 4, 5, 6, 7]">The weekdays with those hours, from Monday as 1.</param>
  <param name="others" each="day">
    A weekday's own hours. It can have several, for a break at noon.
    <param name="weekday" type="number" min="1" max="7">From Monday as 1.</param>
    <param name="opens" type="time">When they begin.</param>
    <param name="closes" type="time">When they end.</param>
  </param>
  <param name="holidays" type="list" default="[]">Closed from midnight to midnight: `'2027-05-01'`, or `'12-25'` for every year.</param>
  <param name="busy" type="bool" default="false">Closing waits while this holds.</param>
  <param name="tell" type="agent" default="{@SELF}">Who hears of it.</param>
  <param name="opened" type="signal" default="OPEN">Sent at opening, or at a boot by day.</param>
  <param name="closed" type="signal" default="CLOSE">Sent at closing, or at a boot by night.</param>

  <!-- Whether hours that began today, or else yesterday, hold now. -->
  <function name="isWithinHours" params="from to isToday">
    if (isToday) return NOW.time ge from and (NOW.time lt to or to lt from);
    return to lt from and NOW.time lt to;
  </function>

  <function name="isWithinDay" params="weekday isToday">
    var hasOwn = false;
    for (var day in others) {
      if (day[0] ne weekday) continue;
      if (isWithinHours(day[1], day[2], isToday)) return true;
      hasOwn = true;
    }
    return not hasOwn and isWithinHours(opens, closes, isToday) and %contains(days, weekday);
  </function>

  <function name="isOpenNow">
    for (var holiday in holidays) {
      if (holiday eq NOW.date or holiday eq %slice(NOW.date, 5)) return false;
    }
    return isWithinDay(NOW.weekday, true) or isWithinDay((NOW.weekday + 5) mod 7 + 1, false);
  </function>

  <reflex>
    <asl>
      if (isOpenNow()) %become('open');
      else if (not busy) %become('closed');
    </asl>
  </reflex>

  <!-- Starting in "closed" would switch everything off and on again after a boot by day. -->
  <state name="booting"/>
  <state name="open"><enter><asl>%send(tell, opened);</asl></enter></state>
  <state name="closed"><enter><asl>%send(tell, closed);</asl></enter></state>
</part>

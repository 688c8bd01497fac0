-- The twin of storm.xml. A message is a row of three columns, and has no sender or cause.
local count = ...
local sum, next = {}, {}
for i = 1, count do sum[i], next[i] = 0, i * 7 % count + 1 end
local to, signal, argument, sent = {}, {}, {}, 0
local spare_to, spare_signal, spare_argument = {}, {}, {}

local function send(whom, what, value)
  local at = sent + 1
  to[at], signal[at], argument[at], sent = whom, what, value, at
end

local actions = {
  START = function(i) send(next[i], "PASS", i) end,
  PASS = function(i, n)
    sum[i] = sum[i] + n
    send(next[i], "PASS", n + 1)
  end,
}
for i = 1, count do send(i, "START", 0) end

return function()
  local whom, what, value, received = to, signal, argument, sent
  to, signal, argument, sent = spare_to, spare_signal, spare_argument, 0
  for at = 1, received do actions[what[at]](whom[at], value[at]) end
  spare_to, spare_signal, spare_argument = whom, what, value
end, function()
  local total = 0
  for i = 1, count do total = total + sum[i] end
  return total
end

-- The twin of calls.xml.
local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
local function ease(from, to, t) return from + (to - from) * t * t * (3.0 - 2.0 * t) end
local sum = 0
return function(tick)
  local total = fib(23)
  for i = 0, 49999 do total = total + ease(i, tick, i * 0.00002) end
  sum = sum + total
end, function() return sum end

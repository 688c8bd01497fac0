-- The twin of branches.xml.
local sum = 0
return function(tick)
  local total = 0
  for i = 1, 10000 do
    local a, b = i + tick, 997 + i % 300
    while a ~= b do
      if a > b then a = a - b else b = b - a end
    end
    if i % 15 == 0 then total = total + a
    elseif i % 5 == 0 or a > 6 then total = total + 2
    elseif i % 3 == 0 and a == 1 then total = total - 1 end
  end
  sum = sum + total
end, function() return sum end

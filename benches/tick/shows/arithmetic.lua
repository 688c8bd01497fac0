-- The twin of arithmetic.xml.
local sum = 0
return function(tick)
  local total = 0.0
  for row = 0, 99 do
    for column = 0, 99 do
      local a, b = column * 0.03 - 2.0 + tick * 0.0001, row * 0.02 - 1.0
      local x, y = 0.0, 0.0
      for _ = 1, 50 do
        local xx, yy = x * x, y * y
        if xx + yy > 4.0 then break end
        y = 2.0 * x * y + b
        x = xx - yy + a
      end
      total = total + x
    end
  end
  sum = sum + total
end, function() return sum end

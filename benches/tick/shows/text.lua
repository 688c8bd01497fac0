-- The twin of text.xml.
local byte, concat, find, gmatch = string.byte, table.concat, string.find, string.gmatch
local sub, upper = string.sub, string.upper
local sum = 0
return function(tick)
  local lines = {}
  for i = 0, 2999 do lines[i + 1] = "visitor " .. i .. " scored " .. i * 37 + tick end
  local total = 0
  for line in gmatch(concat(lines, ";"), "[^;]+") do
    if find(line, "77", 1, true) then total = total + #upper(line) end
    local code = sub(line, 9, 12) .. "-" .. sub(line, -2)
    for at = 1, #code do
      if byte(code, at) == 49 then total = total + 1 end
    end
  end
  sum = sum + total
end, function() return sum end

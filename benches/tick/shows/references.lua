-- The twin of references.xml. An agent is known by its number, so no name is made or looked up.
local count = ...
local sum, height, target = {}, {}, {}
for i = 1, count do sum[i], height[i], target[i] = 0, i % 89, i end

return function(tick)
  if tick == 0 then return end
  local sum, height, target, count = sum, height, target, count
  for i = 1, count do
    local other = target[i]
    sum[i], target[i] = sum[i] + height[other], (other + i) % count + 1
  end
end, function()
  local total = 0
  for i = 1, count do total = total + sum[i] end
  return total
end

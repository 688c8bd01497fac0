-- The twin of near.xml.
local count = ...
local shoal = assert(loadfile("shoal.lua"))(count)
local near, sum, found = shoal.near, shoal.sum, {}

return function(tick)
  if tick > 0 then
    shoal.index()
    for i = 1, count do sum[i] = sum[i] + near(i, found) end
  end
  shoal.move()
end, shoal.checksum

-- The twin of bounce.xml, with columns of numbers. It updates in place and has no orientation,
-- which is less than the engine does.
local count = ...
local x, y, z, vx, vy, vz, ax, ay, az, bounces = {}, {}, {}, {}, {}, {}, {}, {}, {}, {}
for i = 1, count do
  x[i], y[i], z[i] = i % 100 * 40.0, 200.0 + i * 37 % 1800, i % 71 * 50.0
  vx[i], vy[i], vz[i] = i % 13 * 10.0 - 60, 0.0, i % 7 * 20.0 - 60
  ax[i], ay[i], az[i] = i % 5 - 2.0, -9810.0, i % 3 - 1.0
  bounces[i] = 0
end

local function tick(count, x, y, z, vx, vy, vz, ax, ay, az, bounces)
  local dt = 1 / 60
  local half = dt * dt / 2
  for i = 1, count do
    local p, v, a = y[i], vy[i], ay[i]
    if p < 0 and v < 0 then
      v = -v
      bounces[i] = bounces[i] + 1
    end
    y[i], vy[i] = p + (v * dt + a * half), v + a * dt
    v, a = vx[i], ax[i]
    x[i], vx[i] = x[i] + (v * dt + a * half), v + a * dt
    v, a = vz[i], az[i]
    z[i], vz[i] = z[i] + (v * dt + a * half), v + a * dt
  end
end

return function() tick(count, x, y, z, vx, vy, vz, ax, ay, az, bounces) end, function()
  local sum = 0.0
  for i = 1, count do sum = sum + (x[i] + y[i] + z[i] + bounces[i]) end
  return sum
end

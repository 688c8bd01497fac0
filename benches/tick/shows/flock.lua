-- The twin of flock.xml, with no table for a vector.
local count = ...
local shoal = assert(loadfile("shoal.lua"))(count)
local sqrt, near, found, nx, ny, nz = math.sqrt, shoal.near, {}, {}, {}, {}

local function steer(x, y, z, vx, vy, vz, found)
  for i = 1, count do
    local px, py, pz, hx, hy, hz, mx, my, mz = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    local ax, ay, az, seen = x[i], y[i], z[i], near(i, found)
    for at = 1, seen do
      local j = found[at]
      local dx, dy, dz = x[j] - ax, y[j] - ay, z[j] - az
      local far = sqrt(dx * dx + dy * dy + dz * dz)
      if far < 350.0 then
        local share = 1.0 - far / 350.0
        px, py, pz = px - dx * share, py - dy * share, pz - dz * share
      end
      hx, hy, hz, mx, my, mz = hx + vx[j], hy + vy[j], hz + vz[j], mx + dx, my + dy, mz + dz
    end
    local ox, oy, oz = vx[i], vy[i], vz[i]
    local wx, wy, wz = ox - ax * 0.001, oy - ay * 0.001, oz - az * 0.001
    if seen > 0 then
      wx = wx + (px * 0.02 + (hx / seen - ox) * 0.02 + mx / seen * 0.005)
      wy = wy + (py * 0.02 + (hy / seen - oy) * 0.02 + my / seen * 0.005)
      wz = wz + (pz * 0.02 + (hz / seen - oz) * 0.02 + mz / seen * 0.005)
    end
    local scale = 500.0 / sqrt(wx * wx + wy * wy + wz * wz)
    nx[i], ny[i], nz[i] = wx * scale, wy * scale, wz * scale
  end
  for i = 1, count do vx[i], vy[i], vz[i] = nx[i], ny[i], nz[i] end
end

return function(tick)
  if tick > 0 then
    shoal.index()
    steer(shoal.x, shoal.y, shoal.z, shoal.vx, shoal.vy, shoal.vz, found)
  end
  shoal.move()
end, shoal.checksum

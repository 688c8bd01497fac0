-- What flock.lua and near.lua share: columns of fish, their motion, and a grid of linked lists.
local count = ...
local floor = math.floor
local x, y, z, vx, vy, vz, sum = {}, {}, {}, {}, {}, {}, {}
for i = 1, count do
  x[i], y[i], z[i] = i * 7919 % 10007 - 5000.0, i * 104729 % 2003 + 0.0, i * i * 31 % 10009 - 5000.0
  vx[i], vy[i], vz[i], sum[i] = i % 13 * 60 - 350.0, i % 5 * 20 - 40.0, i % 7 * 100 - 300.0, 0
end
local shoal = { x = x, y = y, z = z, vx = vx, vy = vy, vz = vz, sum = sum }

local SIDE, RADIUS = 32, 700.0
local first, link, cell = {}, {}, {}
for c = 1, SIDE ^ 3 do first[c] = 0 end
for i = 1, count do link[i], cell[i] = 0, 1 end

function shoal.index()
  for i = 1, count do first[cell[i]] = 0 end
  for i = count, 1, -1 do
    local c = (floor(x[i] / RADIUS + 16) * SIDE + floor(y[i] / RADIUS + 16)) * SIDE + floor(z[i] / RADIUS + 16)
    link[i], first[c], cell[i] = first[c], i, c
  end
end

-- Puts the neighbours in `found`, in order, as sums that are to be the same everywhere need them.
function shoal.near(i, found)
  local x, y, z, first, link, n = x, y, z, first, link, 0
  local px, py, pz, own = x[i], y[i], z[i], cell[i]
  for a = own - SIDE * SIDE, own + SIDE * SIDE, SIDE * SIDE do
    for b = a - SIDE, a + SIDE, SIDE do
      for c = b - 1, b + 1 do
        local j = first[c]
        while j ~= 0 do
          local dx, dy, dz = x[j] - px, y[j] - py, z[j] - pz
          if dx * dx + dy * dy + dz * dz <= 490000.0 and j ~= i then
            local at = n
            while at > 0 and found[at] > j do found[at + 1] = found[at]; at = at - 1 end
            found[at + 1], n = j, n + 1
          end
          j = link[j]
        end
      end
    end
  end
  return n
end

function shoal.move()
  local dt = 1 / 60
  for i = 1, count do x[i], y[i], z[i] = x[i] + vx[i] * dt, y[i] + vy[i] * dt, z[i] + vz[i] * dt end
end

function shoal.checksum()
  local total = 0.0
  for i = 1, count do total = total + (x[i] + y[i] + z[i] + sum[i]) end
  return total
end

return shoal

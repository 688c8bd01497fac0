-- Runs a twin: lua twin.lua FILE AGENTS WARM_UP TICKS. The file gives a tick and a checksum, as
-- functions. This prints the seconds for each timed tick, and the checksum.
local count, warm_up, ticks = tonumber(arg[2]), tonumber(arg[3]), tonumber(arg[4])
local tick, checksum = assert(loadfile(arg[1]))(count)
for t = 0, warm_up - 1 do tick(t) end
local began = os.clock()
for t = warm_up, warm_up + ticks - 1 do tick(t) end
print(string.format("%.17g %.17g", (os.clock() - began) / ticks, checksum()))

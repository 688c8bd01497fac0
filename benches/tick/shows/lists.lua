-- The twin of lists.xml.
local sum = 0
return function(tick)
  local sieve = {}
  for i = 1, 20000 do sieve[i] = 1 end
  local primes, count = {}, 0
  for n = 2, 19999 do
    if sieve[n] ~= 0 then
      count = count + 1
      primes[count] = (n * 7919 + tick) % 10007
      for k = n * n, 19999, n do sieve[k] = 0 end
    end
  end
  for at = 2, 400 do
    local item, to = primes[at], at
    while to > 1 and primes[to - 1] > item do primes[to] = primes[to - 1]; to = to - 1 end
    primes[to] = item
  end
  local total = 0
  for _ = 1, 10 do
    for j = 1, count do total = total + primes[j] * (j - 1) end
    for j = 1, count do total = total + primes[j] end
  end
  sum = sum + total
end, function() return sum end

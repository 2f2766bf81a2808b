-- Whole-number helpers for choosing tiles.
local sizes = {}

function sizes.ceil_div(a, b) return (a + b - 1) // b end
function sizes.round_up(a, multiple) return sizes.ceil_div(a, multiple) * multiple end
function sizes.clamp(a, low, high) return math.max(low, math.min(a, high)) end

function sizes.gcd(a, b)
  while b ~= 0 do a, b = b, a % b end
  return math.abs(a)
end

-- The least power of two that is at least n.
function sizes.power_of_two(n)
  local power = 1
  while power < n do power = 2 * power end
  return power
end

-- The length of the fewest equal parts, none longer than `most`, that cover n.
function sizes.even_part(n, most) return sizes.ceil_div(n, sizes.ceil_div(n, most)) end

-- An odd number of vectors, so that neighbours at this distance lie in different memory banks.
function sizes.odd_vectors(n, vector) return (sizes.ceil_div(n, vector) | 1) * vector end

-- A list for tune(): the default, then those of the others that `fits` accepts, without repeats.
function sizes.choices(default, others, fits)
  local list, seen = {default}, {[default] = true}
  for _, value in ipairs(others) do
    if not seen[value] and (not fits or fits(value)) then list[#list + 1], seen[value] = value, true end
  end
  return list
end

return sizes

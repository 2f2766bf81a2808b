-- Windows of weights, as correlation sees them.
local window = {}

-- Checks a list of equal lists of numbers, and returns its height and width.
function window.extents(weights, largest)
  local height, width = #weights, type(weights[1]) == "table" and #weights[1] or 0
  constrain(width > 0, "weights must be a 2D array with at least one value")
  constrain(height <= largest and width <= largest,
            ("weights are %dx%d, but the limit is %dx%d"):format(height, width, largest, largest))
  for _, row in ipairs(weights) do
    constrain(type(row) == "table" and #row == width, "the rows of weights differ in length")
    for _, weight in ipairs(row) do
      constrain(type(weight) == "number" or type(weight) == "boolean", "weights must be a 2D array of numbers")
    end
  end
  return height, width
end

-- The weights that are not zero: for each row from 0, a list of {x, weight} with x from 0.
-- Also returns their number.
function window.taps(weights)
  local rows, count = {}, 0
  for y, row in ipairs(weights) do
    local taps = {}
    for x, weight in ipairs(row) do
      if weight and weight ~= 0 then taps[#taps + 1] = {x = x - 1, weight = weight} end
    end
    rows[y - 1], count = taps, count + #taps
  end
  return rows, count
end

return window

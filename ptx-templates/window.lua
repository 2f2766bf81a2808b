-- Windows of weights, as correlation sees them. Each is a list of planes, of rows, of numbers.
local sizes = import("sizes")
local window = {}

window.borders = {"reflect", "constant", "nearest", "mirror", "wrap"}

-- Checks that nested lists of numbers form an array, and returns its extents.
function window.shape(array, name)
  local shape, part = {}, array
  while type(part) == "table" do shape[#shape + 1], part = #part, part[1] end
  constrain(#shape > 0 and part ~= nil, name .. " must be an array with at least one value")
  local function check(list, axis)
    constrain(type(list) == "table" and #list == shape[axis], "the rows of " .. name .. " differ in length")
    for i, item in ipairs(list) do
      if axis < #shape then
        check(item, axis + 1)
      elseif type(item) == "boolean" then
        list[i] = item and 1 or 0
      else
        constrain(type(item) == "number", name .. " must be an array of numbers")
      end
    end
  end
  check(array, 1)
  return shape
end

-- Calls visit(weight, z, y, x), counting from 1, for each weight that is not zero.
function window.each_tap(planes, visit)
  for z, plane in ipairs(planes) do
    for y, row in ipairs(plane) do
      for x, weight in ipairs(row) do
        if weight ~= 0 then visit(weight, z, y, x) end
      end
    end
  end
end

-- The number of taps, the sum of their sizes, and whether all are whole numbers.
function window.measure(planes)
  local count, total, whole = 0, 0, true
  window.each_tap(planes, function(weight)
    count, total, whole = count + 1, total + math.abs(weight + 0.0), whole and math.tointeger(weight) ~= nil
  end)
  return count, total, whole
end

-- If every list is a multiple of one, returns that and the multiples. Whole numbers stay whole.
local function factor(lists, tolerance)
  local base, pivot, largest, divisor = nil, nil, 0, 0
  for _, list in ipairs(lists) do
    for i, value in ipairs(list) do
      if math.abs(value) > largest then base, pivot, largest = list, i, math.abs(value) end
    end
  end
  if not base or largest == math.huge then return end
  for _, value in ipairs(base) do
    divisor = divisor and math.tointeger(value) and sizes.gcd(divisor, math.tointeger(value))
  end
  if not divisor then  -- doubling is exact, and keeps the first pass's sums within the range of its input
    local total = 0
    for _, value in ipairs(base) do total = total + math.abs(value) end
    divisor = largest
    while divisor < total do divisor = 2 * divisor end
  end
  local common, multiples = {}, {}
  for i, value in ipairs(base) do common[i] = value / divisor end
  for j, list in ipairs(lists) do
    multiples[j] = list[pivot] / common[pivot]
    for i, value in ipairs(list) do
      if not (math.abs(value - multiples[j] * common[i]) <= tolerance * math.abs(value)) then return end
    end
  end
  return common, multiples
end

local function rows_of(planes)
  local rows = {}
  for _, plane in ipairs(planes) do table.move(plane, 1, #plane, #rows + 1, rows) end
  return rows
end

local function cut(list, length)
  local parts = {}
  for first = 1, #list, length do parts[#parts + 1] = table.move(list, first, first + length - 1, 1, {}) end
  return parts
end

-- If the window separates along x: its one row, and the window of width 1 that remains.
function window.split_rows(planes, tolerance)
  local row, multiples = factor(rows_of(planes), tolerance)
  if row then return row, cut(cut(multiples, 1), #planes[1]) end
end

-- If it separates along z: the weight of each plane, and the window of depth 1 that remains.
function window.split_planes(planes, tolerance)
  local flat = {}
  for z, plane in ipairs(planes) do flat[z] = rows_of(plane) end
  local plane, multiples = factor(flat, tolerance)
  if plane then return multiples, {cut(plane, #planes[1][1])} end
end

-- In shared memory: the words before a row of the tile, and between its rows.
function window.row_layout(word, width, tile_x)
  local vector = 16 // sizeof(word)
  local pad = sizes.round_up(width // 2, vector)
  return pad, pad + tile_x + sizes.round_up((width - 1) // 2, vector)
end

-- Lowers a thread's rows and a block's warps until `stages` tiles, each a warp wide, fit this GPU.
function window.fit(rows, warps, word, height, width, stages)
  local _, pitch = window.row_layout(word, width, 512 // sizeof(word))
  local function bytes() return stages * (rows * warps + height - 1) * pitch * sizeof(word) + 512 * warps + 1024 end
  while bytes() > target.shared_per_block and rows * warps > 4 do
    if warps > 4 then warps = warps // 2 else rows = rows // 2 end
  end
  return rows, warps
end

-- The arguments of __launch_bounds__. `resident` threads to an SM, if given, set each one's registers;
-- left alone, ptxas takes too few to hide the wait for shared memory, or too many.
function window.bounds(warps, resident)
  return 32 * warps .. (resident and target.arch >= 80 and ", " .. math.min(resident // (32 * warps), 16) or "")
end

-- A long row as rows of `length`, the last filled with zeros.
function window.fold(row, length)
  local rows = cut(row, length)
  for x = #rows[#rows] + 1, length do rows[#rows][x] = 0 end
  return {rows}
end

return window

-- Sorting and selection networks. `exchange(a, b)` returns the lesser and the greater of two wires.
local network = {}

local function every_other(list, first)
  local part = {}
  for i = first, #list, 2 do part[#part + 1] = list[i] end
  return part
end

-- Batcher's odd-even merge, for sorted lists of any lengths.
function network.merge(a, b, exchange)
  if #a == 0 or #b == 0 then return #a == 0 and b or a end
  if #a == 1 and #b == 1 then return {exchange(a[1], b[1])} end
  local odd = network.merge(every_other(a, 1), every_other(b, 1), exchange)
  local even = network.merge(every_other(a, 2), every_other(b, 2), exchange)
  local merged = {odd[1]}
  for i = 1, math.max(#even, #odd - 1) do
    if even[i] and odd[i + 1] then
      merged[2 * i], merged[2 * i + 1] = exchange(even[i], odd[i + 1])
    else
      merged[#merged + 1] = even[i] or odd[i + 1]
    end
  end
  return merged
end

function network.sort(wires, exchange)
  if #wires < 2 then return wires end
  local half = #wires // 2
  return network.merge(network.sort(table.move(wires, 1, half, 1, {}), exchange),
                       network.sort(table.move(wires, half + 1, #wires, 1, {}), exchange), exchange)
end

-- For wires that rise and then fall, or a rotation of that. Only an even number can be halved.
function network.sort_bitonic(wires, exchange)
  if #wires % 2 == 1 then return network.sort(wires, exchange) end
  local half, lower, upper = #wires // 2, {}, {}
  for i = 1, half do lower[i], upper[i] = exchange(wires[i], wires[half + i]) end
  return table.move(network.sort_bitonic(upper, exchange), 1, half, half + 1, network.sort_bitonic(lower, exchange))
end

-- Where to cut first..last so that overlapping ranges share their parts: at the roundest number.
local function roundest(first, last)
  local cut = last
  while cut & (cut - 1) > first do cut = cut & (cut - 1) end
  return cut
end

-- The wire of the given rank, from 0, in each height x width window of a rows x columns tile.
-- `input(y, x)` gives a pixel's wire. Returns result[y][x], counting from 0.
--
-- What all windows of a tile share is sorted once, and cut down to the values that can still have
-- that rank. The tile is then halved, and each half merges in the strip that its own windows share.
function network.select_windows(height, width, rank, rows, columns, input, exchange)
  local sorted_blocks, result = {}, {}
  local function sorted(top, bottom, left, right)
    if top > bottom or left > right then return {} end
    local key = ((top * 256 + bottom) * 256 + left) * 256 + right
    if not sorted_blocks[key] then
      local x, y = roundest(left, right), roundest(top, bottom)
      local by_columns = left < right and (top == bottom or columns >= rows or right - left > bottom - top)
      sorted_blocks[key] = by_columns and network.merge(sorted(top, bottom, left, x - 1), sorted(top, bottom, x, right), exchange)
          or top < bottom and network.merge(sorted(top, y - 1, left, right), sorted(y, bottom, left, right), exchange)
          or {input(top, left)}
    end
    return sorted_blocks[key]
  end

  -- `list` holds the candidates among `seen` values, of which `below` were dropped as too small.
  local function descend(y0, y1, x0, x1, list, below, seen)
    local first = math.max(rank - below - (height * width - seen), 0)
    list = table.move(list, first + 1, math.min(rank - below + 1, #list), 1, {})
    below = below + first
    local function go_on(ya, yb, xa, xb, strip)
      descend(ya, yb, xa, xb, network.merge(list, strip, exchange), below, seen + #strip)
    end
    local top, bottom, left, right = y1, y0 + height - 1, x1, x0 + width - 1
    if y0 == y1 and x0 == x1 then
      result[y0] = result[y0] or {}
      result[y0][x0] = list[1]
    elseif (x1 - x0) * height >= (y1 - y0) * width then
      local x = (x0 + x1 + 1) // 2
      go_on(y0, y1, x0, x - 1, sorted(top, bottom, x - 1, math.min(left - 1, right)))
      go_on(y0, y1, x, x1, sorted(top, bottom, math.max(right + 1, left), x + width - 1))
    else
      local y = (y0 + y1 + 1) // 2
      go_on(y0, y - 1, x0, x1, sorted(y - 1, math.min(top - 1, bottom), left, right))
      go_on(y, y1, x0, x1, sorted(math.max(bottom + 1, top), y + height - 1, left, right))
    end
  end

  local core = sorted(rows - 1, height - 1, columns - 1, width - 1)
  descend(0, rows - 1, 0, columns - 1, core, 0, #core)
  return result
end

-- A graph of least() and greatest() from which only what is needed gets written.
function network.graph()
  local nodes, graph = {}, {}
  local function add(node)
    nodes[#nodes + 1] = node
    return #nodes
  end
  function graph.input(text) return add{text = text} end
  function graph.exchange(a, b) return add{"least", a, b}, add{"greatest", a, b} end

  -- Declares the wire and all that it needs as `word`s, and returns its name.
  function graph.write(wire)
    local node = nodes[wire]
    if not node.name then
      local text = node.text and node.text() or ("%s(%s, %s)"):format(node[1], graph.write(node[2]), graph.write(node[3]))
      node.name = node.text and text or "w" .. wire
      if not node.text then emit("    const word ", node.name, " = ", text, ";") end
    end
    return node.name
  end
  return graph
end

return network

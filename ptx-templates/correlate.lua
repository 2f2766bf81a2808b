-- Writes the multiply-adds of a stencil. The code adds to `into`[plane][row], for `rows` rows that
-- lie `pitch` apart, from the shared memory at `mine`. The window starts at `first_column`.
local window = import("window")

return function(SUM, VECTOR)
  local correlate = {}
  local fma = SUM == "f32" and "__fmaf_rn" or "__fma_rn"

  -- Returns a function that names the input at a column, and loads its vector at first need.
  local function row_reader(address)
    local loaded = {}
    return function(column)
      local vector = column // VECTOR
      if not loaded[vector] then
        loaded[vector] = true
        emit("      const ", ctype(SUM), VECTOR, " v", vector, " = ((const ", ctype(SUM), VECTOR, " *)(", address, "))[", vector, "];")
      end
      return ("v%d.%s"):format(vector, ("xyzw"):sub(column % VECTOR + 1, column % VECTOR + 1))
    end
  end

  -- Each tap is {weight, column}. One expression for each sum compiles far sooner than a statement a tap.
  local function add_taps(sum, taps, read)
    local statements = {}
    for x = 0, VECTOR - 1 do
      local chain = ("%s.at[%d]"):format(sum, x)
      for _, tap in ipairs(taps) do chain = ("%s(%s, %s, %s)"):format(fma, tap[1], read(tap[2] + x), chain) end
      statements[x + 1] = ("%s.at[%d] = %s;"):format(sum, x, chain)
    end
    return table.concat(statements, "\n      ")
  end

  -- Row by row of the input, each of which feeds all the sums that it reaches.
  function correlate.unrolled(into, planes, rows, pitch, first_column)
    local by_row = {}
    window.each_tap(planes, function(weight, z, y, x)
      local tap = {lit(weight, SUM), first_column + x - 1}
      for out = 0, rows - 1 do
        local sum, sums = ("%s[%d][%d]"):format(into, z - 1, out), by_row[out + y - 1] or {}
        by_row[out + y - 1], sums[sum] = sums, sums[sum] or {}
        table.insert(sums[sum], tap)
      end
    end)
    for row, sums in pairs(by_row) do
      emit("    {")
      local read = row_reader("mine + " .. row * pitch)
      for sum, taps in pairs(sums) do emit("      ", add_taps(sum, taps, read)) end
      emit("    }")
    end
  end

  function correlate.define_table(planes)
    local depth, height, width = #planes, #planes[1], #planes[1][1]
    local space = depth * height * width * sizeof(SUM) < 60000 and "__constant__" or "__device__ const"
    emit(space, " word weights[", depth * height, "][", width, "] = {")
    for _, plane in ipairs(planes) do
      for _, row in ipairs(plane) do
        local literals = {}
        for x, weight in ipairs(row) do literals[x] = lit(weight, SUM) end
        emit("  {", table.concat(literals, ", "), "},")
      end
    end
    emit("};")
  end

  -- One row of the window per turn, `step` apart. A zero weight must not meet an infinite input.
  function correlate.looped(into, planes, rows, pitch, first_column, step)
    local height, width = #planes[1], #planes[1][1]
    local zeros = {}
    for x = 1, width do zeros[x] = #planes * height end
    window.each_tap(planes, function(_, _, _, x) zeros[x] = zeros[x] - 1 end)
    emit("    UNROLL for (int z = 0; z < ", #planes, "; z++)")
    emit("#pragma unroll 1")
    emit("    for (int row = 0; row < ", height, "; row++) UNROLL for (int y = 0; y < ", rows, "; y++) {")
    emit("      const word *w = weights[z * ", height, " + row];")
    local read = row_reader(("mine + row * %d + y * %d"):format(step, pitch))
    for x = 0, width - 1 do
      local statements = add_taps(into .. "[z][y]", {{"w[" .. x .. "]", first_column + x}}, read)
      emit("      ", zeros[x + 1] > 0 and ("if (w[%d] != 0) { %s }"):format(x, statements) or statements)
    end
    emit("    }")
  end

  return correlate
end

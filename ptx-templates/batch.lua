-- How a block keeps several small matrices in shared memory; batch.cu.tpl moves them.
local sizes, types = import("sizes"), import("types")
local batch = {}

-- `pitch` lies between rows and `step` between matrices. Each is padded against bank conflicts where
-- that leaves 16-byte copies whole. `group` matrices are the fewest that fill whole copies.
function batch.layout(type, rows, columns)
  local vector = types.vector(type)
  local pitch = columns % vector == 0 and rows > 1 and sizes.odd_vectors(columns, vector) or columns
  local step = rows * pitch % vector == 0 and sizes.odd_vectors(rows * pitch, vector) or rows * pitch
  return {type = type, rows = rows, columns = columns, pitch = pitch, step = step, group = vector // sizes.gcd(vector, rows * columns)}
end

-- The elements that `count` matrices take, so that what follows is aligned.
function batch.room(layout, count) return sizes.round_up(count * layout.step, types.vector(layout.type)) end

-- The type in batch.cu.tpl that moves `count` of them. `packed` says that the arrays are contiguous and
-- aligned, and `widest` is the largest of the types that they have.
function batch.mover(layout, count, threads, packed, widest)
  local vector = types.vector(layout.type, widest)
  vector = packed and count * layout.rows * layout.columns % vector == 0 and vector or 1
  return ("batch<%s, %d, %d, %d, %d, %d, %d, %d>"):format(layout.type, layout.rows, layout.columns, layout.pitch, layout.step, count, threads, vector)
end

return batch

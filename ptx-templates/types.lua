-- Element types, by the names that prelude.cu.tpl also gives them in CUDA C.
local types = {}

function types.is_float(type) return type:find("f") ~= nil end
function types.is_signed(type) return type:sub(1, 1) == "i" end

-- The type that arithmetic is done in.
function types.computed(type) return (type == "f16" or type == "bf16") and "f32" or type end

-- The unsigned type of the same size.
function types.bits(type) return "u" .. 8 * sizeof(type) end

-- How many elements one 16-byte access moves, if it must suit all these types.
function types.vector(...)
  local largest = 1
  for _, type in ipairs{...} do largest = math.max(largest, sizeof(type)) end
  return 16 // largest
end

-- The least and the greatest value, as literals.
function types.range(type)
  if types.is_float(type) then return lit(-math.huge, type), lit(math.huge, type) end
  if type == "bool" then return "false", "true" end
  local ones = -1 >> 64 - 8 * sizeof(type)
  if types.is_signed(type) then return lit(~(ones >> 1), type), lit(ones >> 1, type) end
  return lit(0, type), lit(ones, type)
end

return types

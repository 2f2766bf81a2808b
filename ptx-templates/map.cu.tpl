$ -- The user's code, fused, for each element of the inputs a, b, c... after broadcasting.
$ -- A thread starts several 16-byte loads of each input before it uses the first.
$ local types = import("types")
$ local expr, preamble = option("expr"), option("preamble", "")
$ local inputs  = option("inputs", {{type = "f32", access = "vector"}})
$ local outputs = option("outputs", {{type = option("type", "f32"), access = "vector"}})
$ local AXES, VECTOR = option("axes", 1), option("vector", 1)
$ local ITEMS = tune("items", import("sizes").choices(VECTOR > 1 and (#inputs > 1 and 1 or 2) or 4, {1, 2, 4, 8}))
$ local THREADS = tune("threads", {256, 128, 512, 1024})
$ constrain(ITEMS >= 1, "items must be at least 1")
$ local OPERANDS = #inputs + #outputs
$ launch{block = THREADS, tile = THREADS * ITEMS * VECTOR}
$ include("prelude.cu.tpl")
$ include("walk.cu.tpl")
$ local given = include("inputs.cu.tpl", {inputs = inputs, read_once = false})
${preamble}

$ local results, names = {}, {}
$ for i, output in ipairs(outputs) do
$   names[i] = i == 1 and "out" or "out" .. i
$   results[i] = types.computed(output.type) .. " &" .. names[i]
$ end
DEVICE void gpuspec_apply(${table.concat(results, ", ")}${#inputs > 0 and ", " or ""}${given.parameters}) {
$ local code = math.type(expr) == "float" and lit(expr, "f64") or tostring(expr)
$ local bare = code:gsub("/%*.-%*/", " "):gsub("//[^\n]*", "")
$ local function mentions(name, text) return text:find("%f[%w_]" .. name .. "%f[^%w_]") end
$ local in_macro = bare:find(";") and preamble:find("#%s*define%s.-%f[%w_]out%f[^%w_]")
$ if #outputs > 1 or mentions("out", bare) or in_macro or bare:gsub("%b{}", ""):find(";.-[^%s;]") then
$   for word in bare:gmatch("([%w_]+)%s+out%f[^%w_]") do
$     constrain(word == "else" or word == "do" or word == "return", "expr must not declare out, which is its result")
$   end
$   for _, name in ipairs(names) do constrain(mentions(name, bare .. " " .. preamble), "the statements of expr must set " .. name) end
  ${given.guard_assignments(code)}
  ;
$ else
  out = ${given.guard}${bare:find(";%s*$") and bare:gsub("[%s;]+$", "") or code}
  );
$ end
}

typedef walk<${AXES}, ${OPERANDS}> shape;

template <int N>
DEVICE void finish(const operands<${OPERANDS}> &arrays, const i64 (&offset)[${OPERANDS}], const loaded<N> &values) {
$ for i, output in ipairs(outputs) do
  pack<${types.computed(output.type)}, N> ${names[i]} = {};
$ end
  UNROLL for (int j = 0; j < N; j++) gpuspec_apply(${table.concat(names, ".at[j], ")}.at[j]${#inputs > 0 and ", " or ""}${given.arguments("values")});
$ for i, output in ipairs(outputs) do
  store((${output.type} *)arrays.data[${#inputs + i - 1}] + offset[${#inputs + i - 1}], convert<${output.type}>(${names[i]}));
$ end
}

extern "C" __global__ void __launch_bounds__(${THREADS}) map(operands<${OPERANDS}> arrays, shape axes, u64 count) {
  const u64 first = (blockIdx.x * ${THREADS * ITEMS}ULL + threadIdx.x) * ${VECTOR};
  loaded<${VECTOR}> values[${ITEMS}];
  i64 offset[${ITEMS}][${OPERANDS}] = {};
  UNROLL for (int item = 0; item < ${ITEMS}; item++) {
    axes.advance(offset[item], first + item * ${THREADS * VECTOR});
    if (first + item * ${THREADS * VECTOR} + ${VECTOR} <= count) values[item].read(arrays, offset[item], axes.axis[0].stride);
  }
  UNROLL for (int item = 0; item < ${ITEMS}; item++)
    if (first + item * ${THREADS * VECTOR} + ${VECTOR} <= count) finish(arrays, offset[item], values[item]);
$ if VECTOR > 1 then
  if (blockIdx.x == 0 && threadIdx.x < count % ${VECTOR}) {
    loaded<1> last;
    i64 place[${OPERANDS}] = {};
    axes.advance(place, count - 1 - threadIdx.x);
    last.read(arrays, place, axes.axis[0].stride);
    finish(arrays, place, last);
  }
$ end
}

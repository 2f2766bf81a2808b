$ -- Defines loaded<N>, which holds N neighbouring elements of each of `inputs`. An input's `access` says
$ -- how they lie: "vector" (side by side, aligned), "strided", "same" (broadcast) or "value".
$ -- `read_once` says that no element is read twice, or written meanwhile.
$ -- Returns the parameter list of a function of the inputs, named a, b, c..., a way to call it, and guards
$ -- for an expression or for statements.
$ local types = import("types")
$ local parameters, arguments = {}, {}
// Where only the inputs' types said what the result's is, no fraction may be lost in silence.
template <class T> DEVICE T gpuspec_whole(T value) { return value; }
template <class T = void> DEVICE int gpuspec_whole(f32) { static_assert(sizeof(T *) == 0, "the code gives fractions: set type to f32 or f64"); }
template <class T = void> DEVICE int gpuspec_whole(f64) { return gpuspec_whole<T>(0.f); }
struct gpuspec_whole_only { template <class T> DEVICE T operator=(T value) { return gpuspec_whole(value); } };

template <int N> struct loaded {
$ for i, input in ipairs(inputs) do
$   parameters[i] = "const " .. types.computed(input.type) .. " " .. string.char(96 + i)
$   arguments[i] = "@.in" .. i .. ".at[j]"
  pack<${input.type}, N> in${i};
$ end

  template <int OPERANDS>
  DEVICE void read(const operands<OPERANDS> &from, const i64 (&offset)[OPERANDS], const i64 (&stride)[OPERANDS]) {
$ for i, input in ipairs(inputs) do
$   local first = ("(const %s *)from.data[%d] + offset[%d]"):format(input.type, i - 1, i - 1)
$   if input.access == "vector" then
    in${i} = ${read_once and "load_once" or "load"}<N>(${first});
$   elseif input.access == "value" then
    UNROLL for (int j = 0; j < N; j++) in${i}.at[j] = bit_cast<${input.type}>(from.data[${i - 1}]);
$   else
    UNROLL for (int j = 0; j < N; j++) in${i}.at[j] = (${first})[${input.access == "same" and 0 or "j * stride[" .. i - 1 .. "]"}];
$   end
$ end
  }
};
$ local guesses_whole = option("guesses_whole", false)
$ return {
$   parameters = table.concat(parameters, ", "),
$   arguments = function(name) return (table.concat(arguments, ", "):gsub("@", name)) end,
$   guard = guesses_whole and "gpuspec_whole(" or "(",
$   guard_assignments = function(code)
$     return guesses_whole and code:gsub("(%f[%w_]out%s*[-+*/]?=)%f[^=]", "%1 gpuspec_whole_only() =") or code
$   end}

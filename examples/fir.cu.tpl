$ local taps  = option("taps")                    -- required: a list from the config
$ local clamp = option("clamp", false)            -- with a default
$ local BLOCK = tune("block", {256, 128, 512})    -- the config's value, else the first
$ local ITEMS = tune("items", {4, 1, 2, 8})
$ constrain(BLOCK * ITEMS <= 2048)
$ launch{block = {BLOCK}, tile = {BLOCK * ITEMS}} -- the grid is the size over the tile
// x holds n + ${#taps - 1} values.
extern "C" __global__ void fir(float *y, const float *x, long long n) {
$ for item = 0, ITEMS - 1 do
  {
    long long i = blockIdx.x * ${BLOCK * ITEMS}LL + ${item * BLOCK} + threadIdx.x;
    if (i < n) {
      float sum = 0;
$   for k, w in ipairs(taps) do if w ~= 0 then
      sum += ${lit(w, "f32")} * x[i + ${k - 1}];
$   end end
      y[i] = ${clamp and "__saturatef(sum)" or "sum"};
    }
  }
$ end
}

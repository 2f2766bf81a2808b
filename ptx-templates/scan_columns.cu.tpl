$ -- Running totals along any other axis: a thread walks down one chunk of one column, beside those of
$ -- its neighbours. If there are too few columns to fill the device, a first pass makes each chunk's
$ -- total, and the scan of those gives each chunk its start.
$ local ITEMS = tune("items", {8, 4, 16})
$ constrain(ITEMS >= 1, "items must be at least 1")
$ launch{block = 256}
$ include("walk.cu.tpl")

// The operands are the input and the output. `totals` has a row of `chunks` for each column.
extern "C" __global__ void __launch_bounds__(256)
scan(operands<2> arrays, walk<${AXES}, 2> columns, walk<1, 2> down, u64 column_count, u64 chunks, u64 chunk_length, void *totals) {
  const u64 thread = blockIdx.x * 256ULL + threadIdx.x, chunk = thread / column_count, column = thread - chunk * column_count;
  if (chunk >= chunks) return;
  i64 offset[2] = {};
  columns.advance(offset, column);
  down.advance(offset, chunk * chunk_length);
  const ${IN} *in = (const ${IN} *)arrays.data[0] + offset[0];
  ${OUT} *out = (${OUT} *)arrays.data[1] + offset[1];
  total *own = (total *)totals + column * chunks + chunk, sum = ${pass == "totals" and "identity()" or "chunk ? own[-1] : identity()"};
  for (i64 left = min(chunk_length, down.axis[0].extent - chunk * chunk_length); left > 0; left -= ${ITEMS}) {
    ${IN} values[${ITEMS}];
    UNROLL for (int i = 0; i < ${ITEMS}; i++, in += down.axis[0].stride[0])
      if (i < left) values[i] = *in;
    UNROLL for (int i = 0; i < ${ITEMS}; i++, out += down.axis[0].stride[1]) {
      if (i >= left) break;
      const total with = combine(sum, (total)values[i]);
$ if pass == "columns" then
      *out = ${exclusive and "sum" or "with"};
$ end
      sum = with;
    }
  }
$ if pass == "totals" then
  *own = sum;
$ end
}

$ -- out = alpha op(a) op(b) + beta c, for a batch of small matrices.
$ -- Memory sets the pace, so a block moves several whole matrices with 16-byte copies. Each thread works
$ -- out a tile of one product in registers, with every index known at compile time.
$ local sizes, types, batch = import("sizes"), import("types"), import("batch")
$ local M, N, K = option("m"), option("n"), option("k")
$ local TYPE = option("dtype", "f32", {"f32", "f64"})
$ local transa, transb, reads_c = option("transa", false), option("transb", false), option("reads_c", false)
$ local packed = option("packed", {true, true, true})  -- a, b, and both of out and c
$ option("alpha", 1.0) option("beta", 0.0)             -- arguments, so that a new value compiles nothing
$ constrain(math.min(M, N, K) >= 1 and math.max(M, N, K) <= 64, ("m, n and k are %d, %d and %d, but the limits are 1 and 64"):format(M, N, K))
$ local VECTOR = types.vector(TYPE)
$ local A = transa and batch.layout(TYPE, K, M) or batch.layout(TYPE, M, K)
$ local B = transb and batch.layout(TYPE, N, K) or batch.layout(TYPE, K, N)
$ local C = batch.layout(TYPE, M, N)
$
$ local function parts(n, lengths)
$   local list = {}
$   for i, most in ipairs(lengths) do list[i] = sizes.even_part(n, most) end
$   return sizes.choices(list[1], list)
$ end
$ local TM = tune("rows", parts(M, {M <= 8 and 2 or 4, 1, 2, 3, 4, 6, 8}))
$ local TN = tune("columns", parts(N, {(N <= 12 or N >= 32 or TYPE == "f64") and 4 or 8, 2, 4, 6, 8, 13}))
$ local WANTED = tune("threads", {128, 64, 256})
$ constrain(TM >= 1 and TN >= 1 and WANTED >= 1, "rows, columns and threads must be at least 1")
$ local DOWN, ACROSS = sizes.ceil_div(M, TM), sizes.ceil_div(N, TN)
$ local EACH = DOWN * ACROSS
$ local bytes = sizeof(TYPE) * math.max(A.step + B.step, C.step)
$ local COUNT = math.max(math.min(WANTED // EACH, 40000 // bytes), 1)
$ local group = math.max(A.group, B.group, C.group)
$ if group * bytes <= 48000 and group * EACH <= 512 then COUNT = math.max(COUNT // group, 1) * group end
$ local THREADS = math.max(sizes.round_up(COUNT * EACH, 32), 64)
$ constrain(THREADS <= 1024, "this tile needs more than 1024 threads")
$ -- A tile that juts out of its matrix reads on, into this slack at the most, and keeps nothing of it.
$ local slack = TM * A.pitch + TN * B.pitch
$ launch{block = THREADS, tile = COUNT,
$        shared = sizeof(TYPE) * math.max(batch.room(A, COUNT) + batch.room(B, COUNT) + slack, batch.room(C, COUNT))}
$ include("prelude.cu.tpl")
$ include("batch.cu.tpl")
typedef ${TYPE} real;

$ -- Neighbouring threads take neighbouring rows of a stored matrix, but runs of its columns. This says
$ -- where a thread's i-th row or column starts, from its own number and from i, and how it is aligned.
$ local function spacing(layout, along_rows, threads, length)
$   local own, next = along_rows and 1 or length, along_rows and threads or 1
$   local stride = along_rows and layout.pitch or 1
$   return {own = own, next = next, stride = stride, k_stride = along_rows and 1 or layout.pitch,
$           alignment = sizeof(TYPE) * sizes.gcd(sizes.gcd(VECTOR, layout.step), threads > 1 and own * stride or 0)}
$ end
$ local a, b = spacing(A, not transa, DOWN, TM), spacing(B, transb, ACROSS, TN)
$ local UNROLLED = K * TM * TN <= 800 and K or 4
extern "C" __global__ void __launch_bounds__(${THREADS})
gemm(view out, view a, view b, view c, i64 total, double alpha, double beta) {
  real *as = (real *)shared_memory, *bs = as + ${batch.room(A, COUNT)}, *cs = as;
  const ${batch.mover(C, COUNT, THREADS, packed[3])} results(total);
  ${batch.mover(A, COUNT, THREADS, packed[1])}(total).read(as, a);
  ${batch.mover(B, COUNT, THREADS, packed[2])}(total).read(bs, b);
  wait_for_staged();

  const u32 matrix = threadIdx.x / ${EACH}, row = threadIdx.x % ${EACH} / ${ACROSS} * ${a.own}, column = threadIdx.x % ${ACROSS} * ${b.own};
  real sum[${TM}][${TN}] = {};
  if (matrix < results.count) {
    const real *my_a = (const real *)__builtin_assume_aligned(as + matrix * ${A.step} + row * ${a.stride}, ${a.alignment});
    const real *my_b = (const real *)__builtin_assume_aligned(bs + matrix * ${B.step} + column * ${b.stride}, ${b.alignment});
#pragma unroll ${UNROLLED}
    for (int k = 0; k < ${K}; k++)
      UNROLL for (int i = 0; i < ${TM}; i++)
        UNROLL for (int j = 0; j < ${TN}; j++)
          sum[i][j] = fma(my_a[i * ${a.next * a.stride} + k * ${a.k_stride}], my_b[j * ${b.next * b.stride} + k * ${b.k_stride}], sum[i][j]);
  }
  __syncthreads();
  if (matrix < results.count) {
    real *my_c = cs + matrix * ${C.step} + row * ${C.pitch} + column;
    UNROLL for (int i = 0; i < ${TM}; i++)
      UNROLL for (int j = 0; j < ${TN}; j++)
        if (${M % TM == 0 or ("row + i * %d < %d"):format(a.next, M)} && ${N % TN == 0 or ("column + j * %d < %d"):format(b.next, N)})
          my_c[i * ${a.next * C.pitch} + j * ${b.next}] = (real)alpha * sum[i][j];
  }
  __syncthreads();
$ if reads_c then
  results.each([&](u32 i, auto piece) {
    constexpr int N = decltype(piece)::count;
    pack<real, N> values = load<N>(cs + results.place(i)), old = load<N>(results.address<const real>(c, i, piece));
    UNROLL for (int j = 0; j < N; j++) values.at[j] += (real)beta * old.at[j];
    store(results.address<real>(out, i, piece), values);
  });
$ else
  results.write(out, cs);
$ end
}

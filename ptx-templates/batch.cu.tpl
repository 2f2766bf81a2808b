$ -- Moves COUNT small matrices, or rows, between global and shared memory; see batch.lua. A packed batch
$ -- goes in 16-byte pieces, and any other element by element, in the order in which it lies.
struct view {
  void *data;
  i64 batch, row, column;  // strides, in elements
};
template <int N> struct elements { static constexpr int count = N; };

template <class Word, u32 ROWS, u32 COLUMNS, u32 PITCH, u32 STEP, u32 COUNT, u32 THREADS, int VECTOR> struct batch {
  static constexpr u32 SIZE = ROWS * COLUMNS;
  static constexpr bool IS_ONE_RUN = SIZE > 1 && PITCH == COLUMNS && STEP == SIZE;
  i64 first;
  u32 count;

  DEVICE batch(i64 total) : first(blockIdx.x * (i64)COUNT), count(min(total - first, (i64)COUNT)) {}

  static DEVICE u32 place(u32 i) {
    return PITCH != COLUMNS ? i / SIZE * STEP + i % SIZE / COLUMNS * PITCH + i % COLUMNS : i + i / SIZE * (STEP - SIZE);
  }
  template <class T, int N> DEVICE T *address(const view &array, u32 i, elements<N>) const {
    if (N > 1) return (T *)array.data + first * SIZE + i;
    return (T *)array.data + (first + i / SIZE) * array.batch + i % SIZE / COLUMNS * array.row + i % COLUMNS * array.column;
  }

  // Calls visit(i, elements<N>) for this thread's pieces, each of N elements from the i-th.
  template <class Visit> DEVICE void each(Visit visit) const {
    if (VECTOR > 1 && count == COUNT) {
      UNROLL for (u32 start = 0; start < COUNT * SIZE; start += THREADS * VECTOR)
        if (start + THREADS * VECTOR <= COUNT * SIZE || start + threadIdx.x * VECTOR < COUNT * SIZE)
          visit(start + threadIdx.x * VECTOR, elements<VECTOR>());
    } else {
#pragma unroll(VECTOR > 1 ? 1 : 4)
      for (u32 i = threadIdx.x; i < count * SIZE; i += THREADS) visit(i, elements<1>());
    }
  }

  template <class T = Word> DEVICE void read(Word *staged, const view &from) const {
    each([&](u32 i, auto piece) { stage<decltype(piece)::count, IS_ONE_RUN>(staged + place(i), address<const T>(from, i, piece)); });
  }
  template <class T = Word> DEVICE void write(const view &to, const Word *staged) const {
    each([&](u32 i, auto piece) { store_streaming(address<T>(to, i, piece), convert<T>(load<decltype(piece)::count>(staged + place(i)))); });
  }
};

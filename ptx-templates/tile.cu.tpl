$ -- Moves a tile of an image, with the halo that a window needs, to shared memory and results back.
$ -- This is where borders and odd alignment are dealt with.
$ --   type, word     of the image, and of shared memory
$ --   height, width  of the window;   border, cval
$ --   tile_x, tile_y, threads, lanes (the threads along a row)
$ --   paired         each word holds two pixels, tile_y rows apart
$ -- Returns the columns before the tile's first, the pitch, and the bytes of shared memory.
$ local sizes = import("sizes")
$ local VECTOR = 16 // sizeof(word)
$ local left, top = width // 2, height // 2
$ local PAD, PITCH = import("window").row_layout(word, width, tile_x)
$ local ROWS, HALVES, ROW_STEP = tile_y + height - 1, paired and 2 or 1, threads // lanes
$ local copies = type == word
typedef ${type} pixel;
typedef ${word} word;
$ include("border.cu.tpl", {border = border})

struct image {
  const pixel *__restrict__ data;  // null for a plane that lies in a constant border
  distance width, height, pitch;
};

// Rows that no window reaches are replaced by one that is cheap to find. "nearest" has a min() of its
// own, and ptxas 13.0 drops a minus sign when it fuses two of them for sm_90.
DEVICE distance needed(distance y, distance height) {
  return ${border == "nearest" and "y" or "min(y, height + " .. height - top - 2 .. ")"};
}

// N pixels of one row. Those that need converting pass through registers, so the loads of several
// pieces are started before the first is finished.
template <int N> struct piece {
  pack<pixel, N> raw[${HALVES}];
  bool absent[${HALVES}];

  // Addresses are worked out before the test, so that the pieces of a row share that work.
  DEVICE void start(bool is_wanted, word *to, const image &in, distance x, distance y) {
    UNROLL for (int half = 0; half < ${HALVES}; half++) {
      const distance row = source_index(needed(y + half * ${tile_y}, in.height), in.height);
      absent[half] = ${border == "constant" and "(x | row) < 0 || !in.data" or "false"};
      const pixel *from = in.data + (row * in.pitch + x);
      if (is_wanted && !absent[half]) ${copies and "stage<N>(to, from)" or "raw[half] = load<N>(from)"};
    }
  }

  DEVICE void finish(word *to) const {
    pack<word, N> words;
    UNROLL for (int i = 0; i < N; i++)
$ if paired then
      words.at[i] = __byte_perm(absent[0] ? ${cval} : raw[0].at[i], absent[1] ? ${cval} : raw[1].at[i], 0x5410);
$ else
      words.at[i] = absent[0] ? ${cval} : ${copies and "0" or "(word)raw[0].at[i]"};
$ end
    if (${copies and "absent[0]" or "true"}) store(to, words);
  }
};

// `place` gives a piece's row and column in the tile, and its x in the image; false if it has none.
template <int N, int PASSES, int BATCH, class Place>
DEVICE void load_pieces(word *staged, const image &in, distance y0, Place place) {
#pragma unroll 1
  for (int first = 0; first < PASSES; first += BATCH) {
    piece<N> pieces[BATCH];
    int row, column;
    distance x;
    UNROLL for (int i = 0; i < BATCH; i++) {
      const bool is_wanted = place(first + i, row, column, x);
      pieces[i].start(is_wanted, staged + row * ${PITCH} + ${PAD} + column, in, x, y0 + row - ${top});
    }
    UNROLL for (int i = 0; i < BATCH; i++)
      if (place(first + i, row, column, x)) pieces[i].finish(staged + row * ${PITCH} + ${PAD} + column);
  }
}

$ local RUNS = tile_x // (lanes * VECTOR)
$ local ROW_PASSES, HALO = sizes.ceil_div(ROWS, ROW_STEP), ROWS * (width - 1)
$ local function batched(passes, most) return passes .. ", " .. sizes.even_part(passes, copies and 1 or most) end
DEVICE void load_tile(word *staged, const image &in, distance x0, distance y0) {
  staged = pin_shared(staged);
  const int lane = threadIdx.x % ${lanes}, first_row = threadIdx.x / ${lanes};
  const int columns = min(in.width - x0, (distance)${tile_x});
  if (((u64)in.data / sizeof(pixel) | in.pitch | columns) % ${VECTOR} == 0)
    load_pieces<${VECTOR}, ${ROW_PASSES * RUNS}, ${sizes.even_part(ROW_PASSES * RUNS, 6)}>(staged, in, y0, [&](int pass, int &row, int &column, distance &x) {
      row = first_row + pass / ${RUNS} * ${ROW_STEP};
      column = (pass % ${RUNS} * ${lanes} + lane) * ${VECTOR};
      x = x0 + column;
      return row < ${ROWS} && column < columns;
    });
  else
    load_pieces<1, ${ROW_PASSES * RUNS * VECTOR}, ${VECTOR}>(staged, in, y0, [&](int pass, int &row, int &column, distance &x) {
      row = first_row + pass / ${RUNS * VECTOR} * ${ROW_STEP};
      column = pass % ${RUNS * VECTOR} * ${lanes} + lane;
      x = x0 + column;
      return row < ${ROWS} && column < columns;
    });
$ if HALO > 0 then
  load_pieces<1, ${batched(sizes.ceil_div(HALO, threads), 3)}>(staged, in, y0, [&](int pass, int &row, int &column, distance &x) {
    const u32 slot = pass * ${threads} + threadIdx.x;
    row = slot / ${width - 1};
    column = slot % ${width - 1} - ${left};
    column += column < 0 ? 0 : columns;
    x = source_index(x0 + column, in.width);
    return row < ${ROWS};
  });
$ end
}

// Through shared memory, so that the warp still writes whole lines.
DEVICE void store_ragged(pixel *to, pack<pixel, ${VECTOR}> values, distance room) {
  __shared__ __align__(16) pixel runs[${threads * VECTOR}];
  const int lane = threadIdx.x % 32;
  store(runs + threadIdx.x * ${VECTOR}, values);
  __syncwarp();
  UNROLL for (int x = 0; x < ${32 * VECTOR}; x += 32)
    if (x + lane < room) store_streaming(to + x + lane, load<1>(runs + (threadIdx.x - lane) * ${VECTOR} + x + lane));
  __syncwarp();
}

// A warp writes a vector from each lane, side by side from `to`, as far as there is room.
DEVICE void store_run(pixel *to, pack<pixel, ${VECTOR}> values, distance room) {
  const int mine = threadIdx.x % 32 * ${VECTOR};
  // The usual case has a test of its own, which spares it a predicate.
  if (room >= ${32 * VECTOR} && (u64)to % sizeof values == 0) store_streaming(to + mine, values);
  else if (((u64)to / sizeof(pixel) | room) % ${VECTOR}) store_ragged(to, values, room);
  else if (mine < room) store_streaming(to + mine, values);
}
$ return {pad = PAD, pitch = PITCH, rows = ROWS, bytes = sizeof(word) * PITCH * ROWS}

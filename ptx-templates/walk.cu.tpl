$ -- Axes that OPERANDS arrays walk in step, the innermost first. Neighbours that are contiguous in all
$ -- of them were merged, so a packed array has one axis and costs no division.
template <int AXES, int OPERANDS> struct walk {
  struct { i64 extent, stride[OPERANDS]; } axis[AXES];

  // Adds the place of the index-th element to each operand's offset.
  DEVICE void advance(i64 (&offset)[OPERANDS], u64 index) const {
    UNROLL for (int a = 0; a < AXES; a++) {
      const u64 outer = a + 1 < AXES ? index / axis[a].extent : 0, step = index - outer * axis[a].extent;
      UNROLL for (int i = 0; i < OPERANDS; i++) offset[i] += step * axis[a].stride[i];
      index = outer;
    }
  }
};

// A number that is passed by value lies in the place of its pointer.
template <int OPERANDS> struct operands { void *data[OPERANDS]; };

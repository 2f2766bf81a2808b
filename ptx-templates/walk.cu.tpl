$ -- Axes that OPERANDS arrays walk in step, the innermost first. Neighbours that are contiguous in all
$ -- of them were merged, so a packed array has one axis and costs no division.
template <int AXES, int OPERANDS> struct walk {
  // The reciprocal is 2^64 / extent, rounded up, if all indices and offsets fit in 32 bits; else 0.
  struct { i64 extent, reciprocal, stride[OPERANDS]; } axis[AXES];

  // Adds the place of the index-th element to each operand's offset.
  DEVICE void advance(i64 (&offset)[OPERANDS], u64 index) const {
    if (AXES > 1 && axis[0].reciprocal) add<u32, i32>(offset, index);
    else add<u64, i64>(offset, index);
  }

  template <class Index, class Offset> DEVICE void add(i64 (&offset)[OPERANDS], Index index) const {
    Index sums[OPERANDS] = {};
    UNROLL for (int a = 0; a < AXES; a++) {
      const Index outer = a + 1 == AXES ? 0 : sizeof index == 4 ? __umul64hi(index, axis[a].reciprocal) : index / (u64)axis[a].extent;
      UNROLL for (int i = 0; i < OPERANDS; i++) sums[i] += (index - outer * (Index)axis[a].extent) * (Index)axis[a].stride[i];
      index = outer;
    }
    UNROLL for (int i = 0; i < OPERANDS; i++) offset[i] += (Offset)sums[i];
  }
};

// A number that is passed by value lies in the place of its pointer.
template <int OPERANDS> struct operands { void *data[OPERANDS]; };

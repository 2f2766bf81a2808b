// How both kernels read the table of table.h.
using u8 = unsigned char;
using u16 = unsigned short;
using f32 = float;

constexpr int COLUMNS = 7, GROUP = 8;

struct columns {
    const void *at[COLUMNS];
};

// One thread's rows of a column. Fetched as whole words, they take one or two wide loads.
template <class T> struct group {
    struct alignas(GROUP * sizeof(T)) packed {
        unsigned word[GROUP * sizeof(T) / 4];
    } rows;

    __device__ group(const void *column, int index) : rows(((const packed *)column)[index]) {}

    __device__ auto operator[](int row) const {
        return value(rows.word[row * sizeof(T) / 4] >> row * sizeof(T) % 4 * 8, T());
    }

    static __device__ float value(unsigned bits, f32) {
        return __uint_as_float(bits);
    }
    static __device__ float value(unsigned bits, u16) {
        return u16(bits);
    }
    static __device__ float value(unsigned bits, u8) {
        return u8(bits);
    }
    static __device__ bool value(unsigned bits, bool) {
        return bits & 1;
    }
};

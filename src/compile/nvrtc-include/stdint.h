// NVRTC has no C library. libcu++ defines these names, and must not meet them twice.
#pragma once
#include <cuda/std/cstdint>

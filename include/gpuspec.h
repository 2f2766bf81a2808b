#include <gpuspec/error.h>

#!/bin/sh
# The launch tests and the operations again, by the plain road: nvcc, PTX, cuModuleLoadData.
GPUSPEC_COMPILER=nvcc GPUSPEC_IMAGE=ptx exec "$BUILD_DIR/tests/launch.test"

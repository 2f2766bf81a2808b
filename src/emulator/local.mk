noinst_LTLIBRARIES += libemulator.la
libemulator_la_SOURCES = \
	src/emulator/environment.h \
	src/emulator/hardware.h \
	src/emulator/lookup.h \
	src/emulator/program.h \
	src/emulator/words.h \
	src/emulator/decode/arithmetic.c \
	src/emulator/decode/assemble.c \
	src/emulator/decode/collective.c \
	src/emulator/decode/control.c \
	src/emulator/decode/convert.c \
	src/emulator/decode/decoder.h \
	src/emulator/decode/graph.h \
	src/emulator/decode/hoist.c \
	src/emulator/decode/instruction.c \
	src/emulator/decode/matrix.c \
	src/emulator/decode/memory.c \
	src/emulator/decode/node.c \
	src/emulator/decode/operand.c \
	src/emulator/decode/order.c \
	src/emulator/decode/place.c \
	src/emulator/decode/program.c \
	src/emulator/decode/scope.c \
	src/emulator/decode/unit.h \
	src/emulator/decode/video.c \
	src/emulator/driver/allocation.c \
	src/emulator/driver/calls.h \
	src/emulator/driver/checks.c \
	src/emulator/driver/context.c \
	src/emulator/driver/copy.c \
	src/emulator/driver/device.c \
	src/emulator/driver/driver.h \
	src/emulator/driver/errors.c \
	src/emulator/driver/function.c \
	src/emulator/driver/image.c \
	src/emulator/driver/launch.c \
	src/emulator/driver/library.c \
	src/emulator/driver/link.c \
	src/emulator/driver/lookup.c \
	src/emulator/driver/module.c \
	src/emulator/driver/state.c \
	src/emulator/driver/stream.c \
	src/emulator/driver/variables.c \
	src/emulator/memory/heap.c src/emulator/memory/heap.h \
	src/emulator/memory/region.c src/emulator/memory/region.h \
	src/emulator/ops/avx2.c \
	src/emulator/ops/bits.h \
	src/emulator/ops/common.h \
	src/emulator/ops/lanewise.h \
	src/emulator/ops/matrix.c src/emulator/ops/matrix.h \
	src/emulator/ops/moves.h \
	src/emulator/ops/portable.c \
	src/emulator/ops/rare.c \
	src/emulator/ops/scalar.h \
	src/emulator/ops/table.c src/emulator/ops/table.h \
	src/emulator/ops/video.c src/emulator/ops/video.h \
	src/emulator/run/access.c src/emulator/run/access.h \
	src/emulator/run/atomic.c \
	src/emulator/run/block.c \
	src/emulator/run/call.c \
	src/emulator/run/collective.c \
	src/emulator/run/fault.c \
	src/emulator/run/grid.c src/emulator/run/grid.h \
	src/emulator/run/handlers.h \
	src/emulator/run/machine.h \
	src/emulator/run/meeting.c \
	src/emulator/run/print.c \
	src/emulator/run/races.c src/emulator/run/races.h \
	src/emulator/run/service.c src/emulator/run/service.h \
	src/emulator/run/special.c \
	src/emulator/run/transfer.c \
	src/emulator/run/warp.c

# cuda.h then declares every version of each call, and renames none.
EVERY_CUDA_VERSION = -D__CUDA_API_VERSION_INTERNAL -DCUDA_ENABLE_DEPRECATED
libemulator_la_CPPFLAGS = $(AM_CPPFLAGS) $(EVERY_CUDA_VERSION)
# Loops over lanes become vector code, each operation rounds as it is written, and memory holds
# whatever type a kernel says.
libemulator_la_CFLAGS = $(AM_CFLAGS) -ftree-vectorize -fno-math-errno -fno-trapping-math \
	-ffp-contract=off -fno-strict-aliasing

# The stand-in for NVIDIA's library stays off the system's library path.
emulatordir = $(pkglibdir)/emulator
emulator_LTLIBRARIES = src/emulator/libcuda.la
src_emulator_libcuda_la_SOURCES = \
	src/emulator/stand_in/covered.c \
	src/emulator/stand_in/private.c \
	src/emulator/stand_in/uncovered.c
src_emulator_libcuda_la_CPPFLAGS = $(libemulator_la_CPPFLAGS)
src_emulator_libcuda_la_LIBADD = libemulator.la libptx.la libbase.la
src_emulator_libcuda_la_LIBTOOLFLAGS = --tag=disable-static
src_emulator_libcuda_la_LDFLAGS = -no-undefined -version-info 1 -Wl,-Bsymbolic \
	-Wl,--version-script=$(top_srcdir)/src/emulator/stand_in/exports.map
EXTRA_DIST += src/emulator/stand_in/exports.map

# The functions and results of the cuda.h that we build against.
CLEANFILES += cuda_names.def
BUILT_SOURCES += cuda_names.def
$(libemulator_la_OBJECTS) $(src_emulator_libcuda_la_OBJECTS): | cuda_names.def
cuda_names.def: config.h
	$(AM_V_GEN)for flags in '$(EVERY_CUDA_VERSION)' -DCUDA_API_PER_THREAD_DEFAULT_STREAM; do \
		echo '#include <cuda.h>' | $(CC) -E -P $(CUDA_CFLAGS) $(CPPFLAGS) $$flags -; \
	done | sed -n -e 's/.*CUresult  *\(cu[A-Za-z0-9_]*\) *(.*/CUDA_FUNCTION(\1)/p' \
		-e 's/^ *\(CUDA_SUCCESS\) *=.*/CUDA_RESULT(\1)/p' \
		-e 's/^ *\(CUDA_ERROR_[A-Z0-9_]*\) *=.*/CUDA_RESULT(\1)/p' | sort -u > $@.tmp
	$(AM_V_at)test -s $@.tmp && mv $@.tmp $@

libinternal_la_SOURCES += \
	src/compile/archive.c \
	src/compile/backend.h \
	src/compile/compile.c src/compile/compile.h \
	src/compile/declarations.c src/compile/declarations.h \
	src/compile/flags.c src/compile/flags.h \
	src/compile/includes.c src/compile/includes.h \
	src/compile/interface.c src/compile/interface.h \
	src/compile/link.c src/compile/link.h \
	src/compile/lookup.c \
	src/compile/lto.c src/compile/lto.h \
	src/compile/nvcc.c \
	src/compile/nvjitlink.c \
	src/compile/nvlink.c \
	src/compile/nvrtc.c \
	src/compile/nvrtc_call.c src/compile/nvrtc_call.h \
	src/compile/nvrtc_farm.c src/compile/nvrtc_farm.h \
	src/compile/nvrtc_library.c src/compile/nvrtc_library.h \
	src/compile/nvrtc_remote.c src/compile/nvrtc_remote.h \
	src/compile/parameter.c src/compile/parameter.h \
	src/compile/precompiled.c src/compile/precompiled.h \
	src/compile/probe.c src/compile/probe.h \
	src/compile/redirect.c src/compile/redirect.h \
	src/compile/signal_guard.c src/compile/signal_guard.h \
	src/compile/toolkit.c src/compile/toolkit.h \
	src/compile/unit.c src/compile/unit.h \
	src/compile/workshop.c src/compile/workshop.h

NVRTC_INCLUDES = \
	src/compile/nvrtc-include/assert.h \
	src/compile/nvrtc-include/cfloat \
	src/compile/nvrtc-include/climits \
	src/compile/nvrtc-include/cstddef \
	src/compile/nvrtc-include/cstdint \
	src/compile/nvrtc-include/cstdio \
	src/compile/nvrtc-include/float.h \
	src/compile/nvrtc-include/limits.h \
	src/compile/nvrtc-include/math.h \
	src/compile/nvrtc-include/stdbool.h \
	src/compile/nvrtc-include/stddef.h \
	src/compile/nvrtc-include/stdint.h \
	src/compile/nvrtc-include/stdio.h \
	src/compile/nvrtc-include/stdlib.h \
	src/compile/nvrtc-include/string.h
EXTRA_DIST += $(NVRTC_INCLUDES)

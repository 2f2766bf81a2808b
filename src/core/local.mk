libinternal_la_SOURCES += \
	src/core/build.c src/core/build.h \
	src/core/bundled.c src/core/bundled.h \
	src/core/bundling.c \
	src/core/code.c src/core/code.h \
	src/core/context.c src/core/context.h \
	src/core/describe.c \
	src/core/kernel.c src/core/kernel.h \
	src/core/linking.c \
	src/core/memory.c \
	src/core/names.c src/core/names.h \
	src/core/order.c src/core/order.h \
	src/core/program.c src/core/program.h \
	src/core/resolve.c \
	src/core/settings.c src/core/settings.h \
	src/core/sources.c \
	src/core/stored.c src/core/stored.h \
	src/core/variant.c src/core/variant.h

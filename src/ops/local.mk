libinternal_la_SOURCES += \
	src/ops/array.c \
	src/ops/operation.c src/ops/operation.h \
	src/ops/stencil.c

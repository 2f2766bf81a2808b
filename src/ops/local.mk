libinternal_la_SOURCES += \
	src/ops/array.c src/ops/array.h \
	src/ops/axes.c \
	src/ops/by_name.c \
	src/ops/constmul.c \
	src/ops/filters.c \
	src/ops/gemm.c \
	src/ops/map.c \
	src/ops/matrices.c \
	src/ops/operands.c src/ops/operands.h \
	src/ops/operation.c src/ops/operation.h \
	src/ops/permute.c \
	src/ops/reduce.c \
	src/ops/scan.c \
	src/ops/solve.c \
	src/ops/sort.c

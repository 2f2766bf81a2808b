check_LTLIBRARIES += tests/conformance/libdriver.la
tests_conformance_libdriver_la_LIBADD = libbase.la
tests_conformance_libdriver_la_SOURCES = \
	tests/conformance/driver.c \
	tests/conformance/driver.h \
	tests/conformance/number.c \
	tests/conformance/number.h \
	tests/conformance/random.h

check_PROGRAMS += tests/conformance/instructions.test tests/conformance/programs.test
TESTS += tests/conformance/instructions.test tests/conformance/programs.test

tests_conformance_instructions_test_LDADD = tests/libharness.la tests/conformance/libdriver.la
tests_conformance_instructions_test_SOURCES = \
	tests/conformance/instructions/approximate_forms.c \
	tests/conformance/instructions/comparison_forms.c \
	tests/conformance/instructions/conversion_forms.c \
	tests/conformance/instructions/device.c \
	tests/conformance/instructions/device.h \
	tests/conformance/instructions/digest.c \
	tests/conformance/instructions/digest.h \
	tests/conformance/instructions/exact.c \
	tests/conformance/instructions/exact.h \
	tests/conformance/instructions/float_forms.c \
	tests/conformance/instructions/form.c \
	tests/conformance/instructions/form.h \
	tests/conformance/instructions/inputs.c \
	tests/conformance/instructions/inputs.h \
	tests/conformance/instructions/integer_forms.c \
	tests/conformance/instructions/kernel.c \
	tests/conformance/instructions/kernel.h \
	tests/conformance/instructions/matrix_forms.c \
	tests/conformance/instructions/memory_forms.c \
	tests/conformance/instructions/pattern.c \
	tests/conformance/instructions/pattern.h \
	tests/conformance/instructions/trial.c \
	tests/conformance/instructions/trial.h \
	tests/conformance/instructions/warp_forms.c

tests_conformance_programs_test_LDADD = tests/libharness.la tests/conformance/libdriver.la
tests_conformance_programs_test_SOURCES = \
	tests/conformance/programs/maths.c \
	tests/conformance/programs/maths_functions.h \
	tests/conformance/programs/messages.h \
	tests/conformance/programs/parameters.h \
	tests/conformance/programs/program.c \
	tests/conformance/programs/program.h \
	tests/conformance/programs/report.h \
	tests/conformance/programs/scalar.c \
	tests/conformance/programs/scalar_functions.h \
	tests/conformance/programs/self_checking.c \
	tests/conformance/programs/services.c

CONFORMANCE_KERNELS = \
	tests/conformance/programs/asynchronous.cu \
	tests/conformance/programs/atomics.cu \
	tests/conformance/programs/barriers.cu \
	tests/conformance/programs/cub.cu \
	tests/conformance/programs/groups.cu \
	tests/conformance/programs/idioms.cu \
	tests/conformance/programs/maths.cu \
	tests/conformance/programs/memory.cu \
	tests/conformance/programs/objects.cu \
	tests/conformance/programs/scalar.cu \
	tests/conformance/programs/services.cu \
	tests/conformance/programs/tensor.cu \
	tests/conformance/programs/warps.cu
CONFORMANCE_KERNEL_INCLUDES = \
	tests/conformance/programs/check.cuh \
	tests/conformance/programs/maths_functions.h \
	tests/conformance/programs/messages.h \
	tests/conformance/programs/parameters.h \
	tests/conformance/programs/report.h \
	tests/conformance/programs/scalar_functions.h
CONFORMANCE_PTX = $(CONFORMANCE_KERNELS:.cu=.O3.ptx) $(CONFORMANCE_KERNELS:.cu=.G.ptx)

check_DATA += $(CONFORMANCE_PTX)
CLEANFILES += $(CONFORMANCE_PTX)
EXTRA_DIST += $(CONFORMANCE_KERNELS) tests/conformance/programs/check.cuh tests/conformance/answers \
	docs/conformance.md

COMPILE_TO_PTX = $(MKDIR_P) $(@D) && $(NVCC) -std=c++17 -arch=compute_80 -ptx -o $@ $<

$(CONFORMANCE_PTX): $(CONFORMANCE_KERNEL_INCLUDES)
%.O3.ptx: %.cu
	$(AM_V_GEN)$(COMPILE_TO_PTX) -O3
%.G.ptx: %.cu
	$(AM_V_GEN)$(COMPILE_TO_PTX) -G

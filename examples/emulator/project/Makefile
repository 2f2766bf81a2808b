# An ordinary nvcc build. With no GPU: gpuspec emulate make check
CUDA_HOME ?= /usr/local/cuda
NVCC ?= $(CUDA_HOME)/bin/nvcc
ARCH ?= sm_80
NVCCFLAGS = -arch=$(ARCH) -lineinfo

program: main.o libapply.a
	$(CXX) $^ -o $@ -L$(CUDA_HOME)/lib64 -lcudart

libapply.a: maths.o apply.o
	$(NVCC) $(NVCCFLAGS) -dlink $^ -o device_link.o
	$(AR) rcs $@ $^ device_link.o

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

.PHONY: check
check: program
	./program

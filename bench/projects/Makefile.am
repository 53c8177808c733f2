bin_PROGRAMS = kernel_tests
include sources.am
kernel_tests_LINK = $(NVCC) $(ARCHGRID_GENCODE) -o $@
kernel_tests_LDADD = -lgtest
AM_CPPFLAGS = -isystem $(CUDA_HOME)/include
AM_CXXFLAGS = -std=c++20

.cu.o:
	$(NVCC) $(ARCHGRID_GENCODE) -I. -std=c++17 -O3 --extended-lambda -dc $< -o $@

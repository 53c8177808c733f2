OBJECTS := $(addsuffix .o,$(wildcard *.cpp */*.cpp */*.cu))
CPPFLAGS := -I. -isystem $(CUDA_HOME)/include

kernel_tests: $(OBJECTS)
	nvcc $(ARCHGRID_GENCODE) $^ -lgtest -o $@
%.cu.o: %.cu
	$(CUDA_HOME)/bin/nvcc $(ARCHGRID_GENCODE) -I. -std=c++17 -O3 --extended-lambda -dc $< -o $@
%.cpp.o: %.cpp
	$(CXX) $(CPPFLAGS) -std=c++20 -c $< -o $@

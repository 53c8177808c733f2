#include "core/binaries/binary_reader.hpp"
#include "core/binaries/build_check.hpp"
#include "tests/fuzz/fuzz_target.hpp"

void archgrid::test::fuzz(std::string_view bytes) {
  check_build(read_binaries(bytes, "input", Depth::kernels),
              {Arch{90}, "13.0.88", LoadTarget{Arch{90}, DriverVersion{"580.65.06"}}});
}

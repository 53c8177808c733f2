// For LD_PRELOAD: moves the wall clock by as many hours as the file JUMPING_CLOCK_FILE has bytes, less 1,000.
// It allocates nothing, because allocators and sanitizers ask for the time too.

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
extern "C" int clock_gettime(clockid_t clock, timespec* time) {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  const char* path = clock == CLOCK_REALTIME ? std::getenv("JUMPING_CLOCK_FILE") : nullptr;
  struct stat file{};
  if (path != nullptr && stat(path, &file) == 0) time->tv_sec += (file.st_size - 1000) * 3600;
  return result;
}

// The distribution's static libraries were compiled against its own glibc. These are the symbols that they name and
// glibc 2.28 lacks. scripts/install-toolchain compiles this file, and every link of the portable build ends with it.

#include <sys/random.h>

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

extern "C" {

/// Zero is always safe: the C++ library then counts references atomically.
char is_single_threaded __asm__("__libc_single_threaded") = 0;

void fill_at_random(void* buffer, std::size_t size) __asm__("arc4random_buf");
void fill_at_random(void* buffer, std::size_t size) {
  if (getrandom(buffer, size, 0) != static_cast<ssize_t>(size)) std::abort();
}

// Since 2.38, these have new names, under which they also read "0b101".
long to_long(const char* text, char** end, int base) __asm__("__isoc23_strtol");
long to_long(const char* text, char** end, int base) { return std::strtol(text, end, base); }

unsigned long to_unsigned_long(const char* text, char** end, int base) __asm__("__isoc23_strtoul");
unsigned long to_unsigned_long(const char* text, char** end, int base) { return std::strtoul(text, end, base); }

long long to_long_long(const char* text, char** end, int base) __asm__("__isoc23_strtoll");
long long to_long_long(const char* text, char** end, int base) { return std::strtoll(text, end, base); }

unsigned long long to_unsigned_long_long(const char* text, char** end, int base) __asm__("__isoc23_strtoull");
unsigned long long to_unsigned_long_long(const char* text, char** end, int base) {
  return std::strtoull(text, end, base);
}

std::intmax_t to_widest(const char* text, char** end, int base) __asm__("__isoc23_strtoimax");
std::intmax_t to_widest(const char* text, char** end, int base) { return std::strtoimax(text, end, base); }

std::uintmax_t to_unsigned_widest(const char* text, char** end, int base) __asm__("__isoc23_strtoumax");
std::uintmax_t to_unsigned_widest(const char* text, char** end, int base) { return std::strtoumax(text, end, base); }

int scan_text(const char* text, const char* format, ...) __asm__("__isoc23_sscanf");
int scan_text(const char* text, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int count = std::vsscanf(text, format, values);
  va_end(values);
  return count;
}

}  // extern "C"

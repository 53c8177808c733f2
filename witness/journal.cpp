#include "witness/journal.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace archgrid::witness {
namespace {

constexpr std::uint32_t first_file_bytes = 8192;

std::array<char, PATH_MAX> path;
char* mapped = nullptr;
std::uint32_t file_bytes = 0;

/// The blocks are taken now, as a full disk would later be a SIGBUS. No descriptor stays open: it is not our process.
bool grow_to(std::uint32_t bytes) {
  rlimit limit{};  // past it, the process would get SIGXFSZ
  if (bytes > journal::max_bytes || getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes > limit.rlim_cur) return false;
  const int file = open(path.data(), O_RDWR | O_CLOEXEC);
  if (file < 0) return false;
  const bool has_grown = posix_fallocate(file, file_bytes, bytes - file_bytes) == 0;
  close(file);
  if (has_grown) file_bytes = bytes;
  return has_grown;
}

}  // namespace

bool open_journal(const char* folder) {
  static_cast<void>(std::snprintf(path.data(), path.size(), "%s/%sXXXXXX", folder, journal::file_prefix));
  const int file = mkostemp(path.data(), O_CLOEXEC);
  if (file < 0) return false;
  void* memory = mmap(nullptr, journal::max_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED || !grow_to(first_file_bytes)) return false;
  mapped = static_cast<char*>(memory);
  journal_header() = journal::Header{.magic = journal::magic, .used_bytes = sizeof(journal::Header)};
  return true;
}

journal::Header& journal_header() { return *reinterpret_cast<journal::Header*>(mapped); }

void note_gap(journal::Gap gap) {
  if (journal_header().gap == journal::Gap::none) journal_header().gap = gap;
}

void* add_entry(journal::Kind kind, const void* body, std::uint32_t body_bytes, std::string_view name) {
  const journal::EntryHead head{
      kind, static_cast<std::uint32_t>(std::min<std::size_t>(name.size(), journal::max_name_bytes))};
  auto& header = journal_header();
  const std::uint32_t end = header.used_bytes + sizeof head + body_bytes + journal::padded(head.name_bytes);
  while (end > file_bytes) {
    if (header.gap == journal::Gap::full || !grow_to(2 * file_bytes)) {
      header.gap = journal::Gap::full;
      return nullptr;
    }
  }
  char* place = mapped + header.used_bytes + sizeof head;
  std::memcpy(place - sizeof head, &head, sizeof head);
  std::memcpy(place, body, body_bytes);
  std::copy_n(name.begin(), head.name_bytes, place + body_bytes);
  std::atomic_ref(header.used_bytes).store(end, std::memory_order_release);
  return place;
}

std::uint64_t now_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000ULL + now.tv_nsec;
}

}  // namespace archgrid::witness

#pragma once

#include <string_view>

#include "core/witness/journal_format.hpp"

// The journal is a mapped file, so it is whole however its process ends. Callers take turns.
namespace archgrid::witness {

/// Nothing else here may be called unless this has worked.
bool open_journal(const char* folder);

journal::Header& journal_header();

/// Only the first is kept.
void note_gap(journal::Gap gap);

/// Null if the journal is full. An entry never moves.
void* add_entry(journal::Kind kind, const void* body, std::uint32_t body_bytes, std::string_view name);

template <typename Entry>
Entry* add_entry(const Entry& entry, std::string_view name = {}) {
  return static_cast<Entry*>(add_entry(Entry::kind, &entry, sizeof entry, name));
}

std::uint64_t now_ns();

}  // namespace archgrid::witness

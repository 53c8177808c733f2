#include "witness/result_use.hpp"

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>

namespace archgrid::witness {
namespace {

using Code = const unsigned char*;
using Frames = std::span<void* const>;  // return addresses, innermost first

#ifdef __x86_64__
constexpr bool reads_machine_code = true;
#else
constexpr bool reads_machine_code = false;
#endif

template <typename Number>
Number take(Code& code) {
  Number number;
  std::memcpy(&number, code, sizeof number);
  code += sizeof number;
  return number;
}

bool is_one_of(unsigned opcode, std::initializer_list<unsigned> opcodes) {
  return std::find(opcodes.begin(), opcodes.end(), opcode) != opcodes.end();
}

struct Instruction {
  unsigned opcode = 0;  // with 0x0F00 for one of two bytes
  unsigned rex = 0;
  bool is_narrow = false;
};

Instruction take_instruction(Code& code) {
  Instruction instruction;
  for (; is_one_of(*code, {0x2E, 0x64, 0x66, 0xF2, 0xF3}); ++code) instruction.is_narrow |= *code == 0x66;
  if ((*code & 0xF0U) == 0x40) instruction.rex = *code++;
  if (*code == 0x0F) instruction.opcode = *code++ << 8U;
  instruction.opcode |= *code++;
  return instruction;
}

/// Where RAX, which holds the result, stands among the operands of an instruction with a ModRM byte.
struct Operands {
  bool is_register;
  bool is_other;
  bool is_in_address;
};

Operands take_operands(Code& code, unsigned rex) {
  const unsigned mode = *code >> 6U;
  const unsigned field = *code & 7U;
  Operands operands{.is_register = (*code++ & 0x38U) == 0 && (rex & 4U) == 0};
  unsigned base = field;
  if (mode != 3 && field == 4) {
    operands.is_in_address = (*code & 0x38U) == 0 && (rex & 2U) == 0;
    base = *code++ & 7U;
  }
  if (base == 0 && (rex & 1U) == 0) (mode == 3 ? operands.is_other : operands.is_in_address) = true;
  if (mode == 1) code += 1;
  if (mode == 2 || (mode == 0 && base == 5)) code += 4;
  return operands;
}

/// For an instruction that does not jump. Empty if it leaves the result alone.
std::optional<ResultUse> effect_of(const Instruction& instruction, Code& code) {
  const auto [opcode, rex, is_narrow] = instruction;
  const bool names_rax = (opcode & 7U) == 0 && (rex & 1U) == 0;
  const auto effect = [](bool reads, bool overwrites) -> std::optional<ResultUse> {
    if (reads) return ResultUse::used;
    return overwrites ? std::optional(ResultUse::discarded) : std::nullopt;
  };
  if (is_one_of(opcode, {0x90, 0xC9})) return std::nullopt;           // nop, leave
  if (is_one_of(opcode, {0x3D, 0x98, 0xA9})) return ResultUse::used;  // cmp, cltq, test
  if (is_one_of(opcode, {0x0F1E, 0x0F1F, 0x0F10, 0x0F11, 0x0F28, 0x0F29, 0x0F57, 0x0F6F, 0x0F7F, 0x0FD6, 0x0FEF})) {
    take_operands(code, rex);  // nops, and moves of vectors
    return std::nullopt;
  }
  if (is_narrow) return ResultUse::unknown;
  if (opcode >> 3U == 0x58 >> 3U) return effect(false, names_rax);  // pop
  if (opcode >> 3U == 0xB8 >> 3U) {                                 // mov of a constant
    code += (rex & 8U) != 0 ? 8 : 4;
    return effect(false, names_rax);
  }
  const bool is_load = is_one_of(opcode, {0x63, 0x8B, 0x8D, 0x0FB6, 0x0FB7});
  const bool is_arithmetic = is_one_of(opcode, {0x01, 0x03, 0x09, 0x29, 0x2B, 0x31, 0x33, 0x39, 0x3B, 0x85});
  const bool has_constant = is_one_of(opcode, {0x80, 0x81, 0x83, 0xC6, 0xC7});
  if (!is_load && !is_arithmetic && !has_constant && opcode != 0x89) return ResultUse::unknown;
  const auto rax = take_operands(code, rex);
  if (has_constant) code += is_one_of(opcode, {0x81, 0xC7}) ? 4 : 1;
  if (is_load) return effect(rax.is_other || rax.is_in_address, rax.is_register);
  if (opcode == 0x89) return effect(rax.is_register || rax.is_in_address, rax.is_other);  // store
  if (opcode == 0xC7) return effect(rax.is_in_address, rax.is_other);
  if (opcode == 0x31 && rax.is_register && rax.is_other) return ResultUse::discarded;  // xor with itself
  return effect((is_arithmetic && rax.is_register) || rax.is_other || rax.is_in_address, false);
}

/// Follows every way that the code can take, until the result is read or lost.
ResultUse follow(Code code, Frames callers, int& steps_left) {
  while (--steps_left > 0) {
    const auto instruction = take_instruction(code);
    const auto opcode = instruction.opcode;
    if (opcode == 0xE8) return ResultUse::discarded;  // call
    if (opcode == 0xC3) {                             // ret
      if (callers.empty()) return ResultUse::unknown;
      return follow(static_cast<Code>(callers[0]), callers.subspan(1), steps_left);
    }
    const bool is_branch = opcode >> 4U == 0x7 || opcode >> 4U == 0x0F8;
    if (is_branch || is_one_of(opcode, {0xE9, 0xEB})) {
      const std::int32_t distance = opcode == 0xEB || opcode >> 4U == 0x7 ? take<std::int8_t>(code) : take<int>(code);
      const auto straight_on = is_branch ? follow(code, callers, steps_left) : ResultUse::discarded;
      if (straight_on != ResultUse::discarded) return straight_on;
      code += distance;
    } else if (const auto use = effect_of(instruction, code)) {
      return *use;
    }
  }
  return ResultUse::unknown;
}

}  // namespace

ResultUse use_of_result(const void* local) {
  if (!reads_machine_code) return ResultUse::unknown;
  std::array<void*, 32> addresses{};
  const Frames frames(addresses.data(), backtrace(addresses.data(), addresses.size()));
  // The call's own return address is the first that the stack holds above its variable.
  constexpr int max_frame_words = 256;
  const auto* word = static_cast<void* const*>(local);
  for (int count = 0; count < max_frame_words; ++count, ++word) {
    const auto frame = std::ranges::find(frames, *word);
    if (frame == frames.end()) continue;
    int steps_left = 200;
    return follow(static_cast<Code>(*frame), Frames(frame + 1, frames.end()), steps_left);
  }
  return ResultUse::unknown;
}

}  // namespace archgrid::witness

#pragma once

#include <array>
#include <cstddef>

// Two ways to step in front of another library's function.
namespace archgrid::witness {

/// Makes dlsym find `replacement` from now on. Those who already know the function still call it.
void redirect_symbol(void* function, void* replacement);

/// Sends every call of a function to another, until it is undone.
class Detour {
 public:
  /// False if the function's code cannot be written.
  bool start(void* function, void* replacement);
  void undo();

  template <typename... Arguments>
  int call_original(Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(function_)(arguments...);
  }

 private:
  void* function_ = nullptr;
  std::array<unsigned char, 32> original_code_{};
};

}  // namespace archgrid::witness

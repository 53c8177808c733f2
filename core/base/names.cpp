#include "core/base/names.hpp"

#include "core/base/errors.hpp"
#include "core/base/format.hpp"

namespace archgrid {

std::string name_of_enumerator(const char* identifier) { return join(split(identifier, "_"), "-"); }

std::size_t index_of_name(std::string_view name, const Strings& names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw InputError(formatted("'{}' is not valid; {}", shortened(name, 80), suggest_word(name, names)));
  return found - names.begin();
}

}  // namespace archgrid

#include "cli/listing.hpp"

#include <iostream>

#include "cli/output/table.hpp"
#include "core/base/json.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {

void make_listing(const CommandLine& command, const std::string& path, const char* key, const Strings& headings,
                  const std::function<Strings(const Json& item)>& row_of) {
  const auto store = std::make_shared<ServerOrDataOptions>();
  const auto json = std::make_shared<bool>(false);
  store->add_to(command);
  command.flag("--json", *json, "Print the list as JSON");
  command.on_run([=] {
    store->require_either();
    const auto answer = store->call("GET", path);
    std::vector<Strings> rows{headings};
    for (const auto& item : required_field<Json>(parse_json(answer), key)) {
      for (auto& text : rows.emplace_back(row_of(item))) text = plain_text(text);
    }
    std::cout << (*json ? answer : as_table(rows));
    return 0;
  });
}

}  // namespace archgrid

#include "server/pages/templates.hpp"

#include <re2/re2.h>

#include <deque>
#include <kainjow/mustache.hpp>
#include <ranges>

#include "core/base/embedded.hpp"
#include "core/base/files.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

namespace mustache = kainjow::mustache;

/// By the names of their partials. The indentation is for the templates' readers, and would show in a <pre>.
std::map<std::string, mustache::data> load_templates() {
  const RE2 indentation("(?m)^ +");
  std::map<std::string, mustache::data> templates;
  for (const auto& [file, content] : embedded_files_under("web/templates/")) {
    std::string text(content);
    RE2::GlobalReplace(&text, indentation, "");
    templates.emplace(fs::path(file).stem().string() + "_template", text);
  }
  return templates;
}

const mustache::data& template_named(std::string_view name) {
  static const auto templates = load_templates();
  return templates.at(std::string(name));
}

/// Lets a template read JSON where it stands. A copy in the library's own form would be the larger part of a page's
/// time and memory.
class JsonContext : public mustache::basic_context<std::string> {
 public:
  JsonContext(const std::string& name, const std::string& title, const Json& data)
      : content_(template_named(name + "_template")), title_({{"title", title}}) {
    sections_.push_back({&data});
    sections_.push_back({&title_});
  }

  /// The library pushes the value that it has just got, or in turn each item of the list that it has.
  void push(const mustache::data* data) override {
    const auto& outer = sections_.back();
    const bool is_item = data != &outer.last_value;
    sections_.push_back(
        {is_item ? &outer.last_json->at(data - outer.last_value.list_value().data()) : outer.last_json});
  }

  void pop() override { sections_.pop_back(); }

  const mustache::data* get(const std::string& name) const override {
    if (name == ".") return hand_out(*sections_.back().json);
    for (const auto& section : std::views::reverse(sections_)) {
      if (const Json* found = find_path(*section.json, name)) return hand_out(*found);
    }
    return nullptr;
  }

  const mustache::data* get_partial(const std::string& name) const override {
    return name == "content_template" ? &content_ : &template_named(name);
  }

 private:
  struct Section {
    const Json* json = nullptr;
    const Json* last_json = nullptr;  // what was last looked up within it
    mustache::data last_value{false};
  };

  static const Json* find_member(const Json& object, std::string_view name) {
    static const Json yes = true;
    static const Json no = false;
    constexpr std::string_view flag_prefix = "has_";
    if (!object.is_object()) return nullptr;
    if (name.starts_with(flag_prefix)) {
      const auto list = object.find(name.substr(flag_prefix.size()));
      if (list != object.end() && list->is_array()) return list->empty() ? &no : &yes;
    }
    const auto member = object.find(name);
    return member == object.end() ? nullptr : &*member;
  }

  static const Json* find_path(const Json& object, std::string_view path) {
    const Json* found = &object;
    for (std::size_t start = 0; found != nullptr && start <= path.size();) {
      const auto end = std::min(path.find('.', start), path.size());
      found = find_member(*found, path.substr(start, end - start));
      start = end + 1;
    }
    return found;
  }

  /// An object, and each item of a list, is only a stand-in.
  static mustache::data value_of(const Json& json) {
    if (json.is_array()) return mustache::list(json.size(), true);
    if (json.is_object()) return true;
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_null()) return false;
    if (!json.is_string()) return dump_json(json);
    const auto& text = json.get_ref<const std::string&>();
    return text.empty() ? mustache::data(false) : mustache::data(text);
  }

  const mustache::data* hand_out(const Json& json) const {
    auto& section = sections_.back();
    section.last_json = &json;
    section.last_value = value_of(json);
    return &section.last_value;
  }

  const mustache::data& content_;
  Json title_;
  mutable std::deque<Section> sections_;
};

}  // namespace

std::string fill_layout(const std::string& name, const std::string& title, const Json& data) {
  JsonContext context(name, title, data);
  mustache::mustache layout{template_named("layout_template").string_value()};
  auto html = layout.render(context);
  if (!layout.is_valid()) throw std::logic_error(layout.error_message());
  return html;
}

}  // namespace archgrid

#include "core/base/long_json.hpp"

namespace archgrid {
namespace {

/// Builds the tree, but takes each item of a named list out of it as soon as that is whole.
class ItemSplitter final : public Json::json_sax_t {
 public:
  explicit ItemSplitter(const ItemReaders& readers) : readers_(readers) {}

  bool null() override { return add_whole(Json()); }
  bool boolean(bool value) override { return add_whole(value); }
  bool number_integer(number_integer_t value) override { return add_whole(value); }
  bool number_unsigned(number_unsigned_t value) override { return add_whole(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add_whole(value); }
  bool string(string_t& value) override { return add_whole(value); }
  bool binary(binary_t& /*value*/) override { return false; }  // text has none
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (open_.size() == 1) {
      const auto reader = readers_.find(name);
      reader_ = reader == readers_.end() ? nullptr : &*reader;
      if (reader_ != nullptr && root.contains(name)) throw InputError(formatted("{}: it is given twice", name));
    }
    member_ = &(*open_.back())[name];
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    throw_field_error("bad JSON", error);
  }

  Json root;

 private:
  Json& add(Json value) {
    if (open_.empty()) return root = std::move(value);
    if (open_.back()->is_object()) return *member_ = std::move(value);
    return open_.back()->emplace_back(std::move(value));
  }

  bool add_whole(Json value) {
    add(std::move(value));
    return hand_over();
  }

  bool open(Json container) {
    check_json_depth(static_cast<int>(open_.size()) + 1);
    open_.push_back(&add(std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return hand_over();
  }

  bool hand_over() {
    if (reader_ == nullptr || open_.size() != 2 || !open_.back()->is_array()) return true;
    try {
      reader_->second(open_.back()->back());
    } catch (const std::exception& error) {
      throw_field_error(reader_->first.c_str(), error);
    }
    open_.back()->clear();
    return true;
  }

  const ItemReaders& readers_;
  const ItemReaders::value_type* reader_ = nullptr;  // of the top object's present member
  std::vector<Json*> open_;
  Json* member_ = nullptr;
};

void append_list(std::string& text, const LongList& list) {
  constexpr std::size_t sample_size = 100;
  const auto start = text.size();
  text += '[';
  for (std::size_t index = 0; index < list.size; ++index) {
    if (index > 0) text += ',';
    text += dump_json(list.item(index));
    // Room that stays unused costs no memory, whereas growing holds the text twice.
    if (index + 1 == sample_size)
      text.reserve(start + std::min<std::size_t>((text.size() - start) / sample_size * 2 * list.size, 256 << 20));
  }
  text += ']';
}

}  // namespace

Json parse_json_by_item(std::string_view text, const ItemReaders& readers) {
  ItemSplitter splitter(readers);
  if (!Json::sax_parse(text, &splitter)) throw InputError("bad JSON");
  return std::move(splitter.root);
}

std::string dump_json_by_item(Json object, const std::map<std::string, LongList>& lists) {
  for (const auto& entry : lists) object[entry.first] = nullptr;
  std::string text = "{";
  for (const auto& [name, value] : object.items()) {
    text += (text.size() > 1 ? "," : "") + encode(name) + ":";
    if (const auto list = lists.find(name); list != lists.end()) {
      append_list(text, list->second);
    } else {
      text += dump_json(value);
    }
  }
  text += '}';
  return text;
}

}  // namespace archgrid

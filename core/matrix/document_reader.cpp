#include <re2/re2.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "core/base/format.hpp"
#include "core/base/json_fwd.hpp"
#include "core/matrix/document.hpp"
#include "core/matrix/document_text.hpp"

namespace archgrid {

namespace {

using Kind = Node::Kind;

/// Builds Nodes from yaml-cpp's events, as its own tree keeps duplicate keys and unbounded aliases.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  std::optional<Node> root;

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::map, mark, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    // Quoted values get the tag "!" too, so only the text tells them from `! command`.
    static const RE2 written_tag(R"(^(&\S+\s+)?!)", RE2::Latin1);
    if (tag.starts_with('!') && (tag.size() > 1 || RE2::PartialMatch(text_from(mark), written_tag))) {
      throw DocumentError(mark.line + 1, formatted("YAML reads '{}' as a tag; put the value in quotes", tag));
    }
    if (value.find('\0') != std::string::npos || as_utf8(value) != value) {
      throw DocumentError(mark.line + 1, "this is not UTF-8 text; save the file as UTF-8");
    }
    if (tag == "?") refuse_pasted_text(value, mark.line + 1);  // only values without quotes
    add({.kind = Kind::scalar, .line = mark.line + 1, .content = value}, anchor);
  }

  /// Also called for the word null, which is a string like any other here.
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    static const RE2 null_word(R"(^(null|Null|NULL|~)(?:[\s,\]}]|$))", RE2::Latin1);
    Node node{.line = mark.line + 1};
    if (RE2::PartialMatch(text_from(mark), null_word, &node.content)) node.kind = Kind::scalar;
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw DocumentError(mark.line + 1, "an alias may not stand inside its own anchor");
    add(copy_of(found->second), 0);
  }

 private:
  struct OpenNode {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> pending_key;
    std::set<std::string> keys;
  };

  std::string text_from(const YAML::Mark& mark) const {
    return std::string(text_.substr(std::min<std::size_t>(mark.pos, text_.size()), 256));
  }

  Node copy_of(const Node& node) {
    copied_bytes_ += canonical_json(node).size();
    if (copied_bytes_ > max_document_bytes) node.fail("anchors and aliases unfold past the limit of 1 MiB");
    return node;
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() >= 16) throw DocumentError(mark.line + 1, "nested deeper than the limit of 16");
    open_.push_back({.node = Node{.kind = kind, .line = mark.line + 1}, .anchor = anchor});
  }

  /// YAML's merge key stands for the entries of other maps. The map's own keys win, and then those of earlier maps.
  static void merge(OpenNode& map) {
    for (auto& entry : std::exchange(map.node.children, {})) {
      if (entry.key != "<<") {
        map.node.children.push_back(std::move(entry));
        continue;
      }
      for (const auto& other : entry.kind == Kind::list ? entry.children : std::vector{entry}) {
        if (other.kind != Kind::map)
          throw DocumentError(entry.line, "the merge key '<<' takes a map, or a list of maps");
        std::ranges::copy_if(other.children, std::back_inserter(map.node.children),
                             [&](const Node& child) { return map.keys.insert(child.key).second; });
      }
    }
  }

  void close() {
    auto closed = std::move(open_.back());
    open_.pop_back();
    if (closed.keys.contains("<<")) merge(closed);
    add(std::move(closed.node), closed.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != 0) anchors_[anchor] = copy_of(node);
    if (open_.empty()) {
      if (root && node.kind != Kind::nothing) node.fail("a second document starts here; the file may hold only one");
      if (!root) root = std::move(node);
      return;
    }
    auto& parent = open_.back();
    if (parent.node.kind == Kind::map && !parent.pending_key) {
      if (node.kind != Kind::scalar) node.fail("a key must be a word; put values that hold { or : in quotes");
      if (!parent.keys.insert(node.content).second) node.fail(formatted("duplicate key '{}'", node.content));
      parent.pending_key = std::move(node);
      return;
    }
    node.key = parent.pending_key ? parent.pending_key->content : "";
    if (parent.pending_key) node.line = parent.pending_key->line;
    parent.pending_key.reset();
    parent.node.children.push_back(std::move(node));
  }

  std::string_view text_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t copied_bytes_ = 0;
};

void name_paths(Node& node) {
  for (auto& child : node.children) {
    child.path = node.path + (node.path.empty() || child.key.empty() ? "" : ".") + shortened(child.key, 40);
    name_paths(child);
  }
}

}  // namespace

Node parse_document(std::string_view bytes) {
  if (bytes.size() > max_document_bytes) throw DocumentError(1, "larger than the limit of 1 MiB");
  const auto text = plain_text_of(bytes);
  std::istringstream stream(text);
  TreeBuilder builder(text);
  try {
    YAML::Parser parser(stream);
    // yaml-cpp makes endless empty documents of a stray comma.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents > 8) throw DocumentError(1, "bad YAML: there is a stray ',' outside any list or map");
    }
  } catch (const YAML::Exception& error) {
    refuse_bad_syntax(text, error.mark.line + 1, error.msg);
  }
  if (!builder.root || builder.root->kind == Kind::nothing) throw DocumentError(1, "the file is empty");
  name_paths(*builder.root);
  return std::move(*builder.root);
}

}  // namespace archgrid

// Whether the mapping that is stored with a wide table serves for new input too.

#include <fmt/core.h>

#include <algorithm>

#include "mapper/inference/wide/wide_table.hpp"

namespace xmlmap::inference {
namespace {

class TableComparer {
 public:
  TableComparer(const Mapping& wanted, const Mapping& stored) : wanted_(wanted), stored_(stored) {}

  /// `theirs` is null if the stored tree lacks the node.
  [[nodiscard]] std::optional<std::string> compare(const Node& node, const Node* theirs) const {
    if (node.opens_scope &&
        (theirs == nullptr || !theirs->opens_scope || is_loop(wanted_, node) != is_loop(stored_, *theirs)))
      return node.step.text() + (is_loop(wanted_, node) ? " is not its row" : " repeats");
    for (const FieldId id : node.fields) {
      if (auto difference = compare_field(wanted_.fields[id], theirs)) return difference;
    }
    for (const Node& child : node.children) {
      if (auto difference = compare(child, counterpart(child, theirs))) return difference;
    }
    return std::nullopt;
  }

 private:
  static bool is_loop(const Mapping& mapping, const Node& node) {
    return mapping.scopes[node.scope].kind == Scope::Kind::loop;
  }

  static const Node* counterpart(const Node& node, const Node* parent) {
    if (parent == nullptr) return nullptr;
    const auto found = std::ranges::find(parent->children, node.step, &Node::step);
    return found == parent->children.end() ? nullptr : &*found;
  }

  [[nodiscard]] std::optional<std::string> compare_field(const Field& field, const Node* theirs) const {
    if (field.role == Field::Role::file) return std::nullopt;
    for (const FieldId id : theirs != nullptr ? theirs->fields : std::vector<FieldId>()) {
      const Field& stored = stored_.fields[id];
      if (stored.role != field.role || stored.xpath != field.xpath) continue;
      if (field.many == Field::Many::join && stored.many == Field::Many::refuse) return stored.name + " repeats";
      const bool holds_it = stored.type == field.type || stored.type.is_markup() ||
                            (stored.type.kind == TypeKind::text && !field.type.is_markup()) ||
                            (stored.type.kind == TypeKind::decimal && field.type.is_number());
      if (holds_it) return std::nullopt;
      return fmt::format("{} has values that the type {} does not keep", stored.name, stored.type.name());
    }
    return "it lacks the column " + field.name;
  }

  const Mapping& wanted_;
  const Mapping& stored_;
};

}  // namespace

std::optional<std::string> first_difference(const Mapping& wanted, const Mapping& stored) {
  if (stored.tables.size() > 1) return "it has " + counted(stored.tables.size(), "table") + ", and --rows asks for one";
  return TableComparer(wanted, stored).compare(wanted.tree, &stored.tree);
}

}  // namespace xmlmap::inference

#include "mapper/check/source_to_target.hpp"

#include <fmt/core.h>

#include <map>

#include "mapper/check/outline.hpp"

namespace xmlmap {
namespace {

class SourceToTarget {
 public:
  SourceToTarget(const Mapping& mapping, std::span<const TableShape> shapes) : mapping_(mapping) {
    for (const Table& table : mapping.tables) {
      note_computations(table.flatten, "flatten");
      note_computations(table.build, "build");
    }
    for (const TableShape& shape : shapes) {
      for (std::size_t index = 0; index < shape.fields.size(); ++index) note_column(shape, index);
    }
  }

  std::vector<SourceAndTarget> lines() && {
    for (const Node& root : mapping_.tree.children) add_node(root, "");
    lines_.insert(lines_.end(), without_node_.begin(), without_node_.end());
    return std::move(lines_);
  }

 private:
  void note_computations(const RowWork& work, std::string_view direction) {
    for (const Computation& computation : work.compute) {
      add_part(computations_[mapping_.origin_of(computation.field)],
               fmt::format("on {} = {}", direction, on_one_line(computation.expression.text)));
    }
  }

  void note_column(const TableShape& shape, std::size_t index) {
    const ColumnLayout& column = shape.layout.columns[index];
    if (column.name == "_") return;
    SourceAndTarget line{.table = shape.layout.name,
                         .column = column.name,
                         .type = column.type.name(),
                         .rule = describe_column(shape, index, mapping_)};
    if (!shape.fields[index]) return without_node_.push_back(line);
    const FieldId field = mapping_.origin_of(*shape.fields[index]);
    add_part(line.rule, computations_[field]);
    (mapping_.fields[field].is_on_node() ? columns_[field] : without_node_).push_back(line);
  }

  void add_node(const Node& node, const std::string& around) {
    const bool brings_slashes = node.step.kind == Step::Kind::descendant;
    const std::string path = around + (brings_slashes ? "" : "/") + node.step.text();
    if (std::string rule = describe_node(node, mapping_); !rule.empty()) {
      const Scope& scope = mapping_.scopes[node.scope];
      const bool is_loop = node.opens_scope && scope.kind == Scope::Kind::loop;
      lines_.push_back(
          {.path = path, .table = is_loop ? scope.name : "", .rule = std::move(rule), .opens_scope = node.opens_scope});
    }
    for (const FieldId field : node.fields) add_field(field, path);
    for (const Node& child : node.children) add_node(child, node.step.is_unnamed() ? around : path);
  }

  void add_field(FieldId id, const std::string& path) {
    const Field& field = mapping_.fields[id];
    const FieldId column = mapping_.column_of(id);
    std::vector<SourceAndTarget> targets = columns_[column];
    if (targets.empty()) {
      targets.push_back({.type = field.type.name(), .rule = field.name + " is in no table"});
      add_part(targets[0].rule, computations_[column]);
    }
    for (SourceAndTarget& target : targets) {
      target.path = path;
      add_part(target.rule, describe_field(field));
      lines_.push_back(std::move(target));
    }
  }

  const Mapping& mapping_;
  std::map<FieldId, std::string> computations_;
  std::map<FieldId, std::vector<SourceAndTarget>> columns_;  ///< by the field on a node that fills them
  std::vector<SourceAndTarget> without_node_;
  std::vector<SourceAndTarget> lines_;
};

}  // namespace

std::vector<SourceAndTarget> source_to_target(const Mapping& mapping, std::span<const TableShape> shapes) {
  return SourceToTarget(mapping, shapes).lines();
}

}  // namespace xmlmap

#include "mapper/validating/schematron/node_paths.hpp"

#include <fmt/core.h>

#include <unordered_map>
#include <utility>

namespace xmlmap::validating::schematron {
namespace {

std::string written_step(xpath::Node node) {
  const xpath::NodeKind kind = node.kind();
  if (kind == xpath::NodeKind::text) return "text()";
  if (kind == xpath::NodeKind::comment) return "comment()";
  if (kind == xpath::NodeKind::instruction) return "processing-instruction('" + node.name().qualified + "')";
  return (kind == xpath::NodeKind::attribute ? "@" : "") + node.name().qualified;
}

}  // namespace

NodePaths::Position NodePaths::position_of(xpath::Node node) {
  const xpath::Document& tree = *node.document;
  if (node.kind() == xpath::NodeKind::attribute) return {};
  if (std::exchange(serial_, tree.serial()) != tree.serial()) positions_.assign(tree.size(), {});
  if (positions_[node.index].number > 0) return positions_[node.index];
  const xpath::NodeIndex parent = tree.parent(node.index);
  std::unordered_map<xpath::NameKey, xpath::NodeIndex> latest;
  for (auto child = tree.children_begin(parent); child < tree.end(parent); child = tree.end(child)) {
    const xpath::NodeIndex before = std::exchange(latest[tree.key(child)], child);
    positions_[child] = {.number = positions_[before].number + 1, .is_only = before == 0};
    positions_[before].is_only = false;
  }
  return positions_[node.index];
}

template <class WriteStep>
std::string NodePaths::write(xpath::Node node, const WriteStep& write_step) {
  std::vector<xpath::Node> around;
  for (; node.index != 0; node.index = node.document->parent(node.index)) around.push_back(node);
  std::string path;
  for (auto one = around.rbegin(); one != around.rend(); ++one) path += '/' + write_step(*one, position_of(*one));
  return path.empty() ? "/" : path;
}

std::string NodePaths::path_of(xpath::Node node) {
  return write(node, [](xpath::Node step, Position position) {
    return written_step(step) + (position.is_only ? "" : fmt::format("[{}]", position.number));
  });
}

std::string NodePaths::location_of(xpath::Node node, xpath::Mode mode) {
  return write(node, [&](xpath::Node step, Position position) {
    const xpath::NodeName& name = step.name();
    const bool is_attribute = step.kind() == xpath::NodeKind::attribute;
    const std::string number = is_attribute ? "" : fmt::format("[{}]", position.number);
    if (name.uri.empty()) return written_step(step) + number;
    const char quote = name.uri.find('\'') == std::string::npos ? '\'' : '"';
    const std::string in_namespace = fmt::format("namespace-uri()={0}{1}{0}]{2}", quote, name.uri, number);
    if (mode == xpath::Mode::standard && !is_attribute) return fmt::format("*:{}[{}", name.local(), in_namespace);
    return fmt::format("{}*[local-name()='{}' and {}", is_attribute ? "@" : "", name.local(), in_namespace);
  });
}

}  // namespace xmlmap::validating::schematron

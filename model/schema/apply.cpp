#include "model/schema/apply.hpp"

#include <algorithm>

#include "model/schema/tree_passes.hpp"

namespace xmlmap {
namespace {

bool is_written_first(const Node& node) {
  return node.step.kind == Step::Kind::attribute || node.step.kind == Step::Kind::text;
}

void order_children(Node& node) {
  for (Node& child : node.children) order_children(child);
  if (!node.content) return;
  // Elements of several types may have no order in common. Conditions then say where each has a child.
  if (node.content->types().size() > 1 && std::ranges::any_of(node.children, &Node::has_condition)) return;
  const std::span content(std::stable_partition(node.children.begin(), node.children.end(), is_written_first),
                          node.children.end());
  std::vector<ContentModel::Places> places;
  for (const Node& child : content) places.push_back(places_of(child, *node.content));
  std::vector<Node> ordered;
  for (const std::size_t index : node.content->order(places)) ordered.push_back(std::move(content[index]));
  std::ranges::move(ordered, content.begin());
}

}  // namespace

ExpandedName schema_name(const NameTest& name, const Schema& schema) {
  return schema.is_dtd() ? ExpandedName{"", name.text()} : ExpandedName{name.uri.value_or(""), name.local};
}

ContentModel::Places places_of(const Node& child, const ContentModel& content) {
  if (child.step.kind == Step::Kind::any) return content.wildcards();
  ContentModel::Places places;
  const auto add = [&](const ContentModel::Places& more) { places.insert(places.end(), more.begin(), more.end()); };
  if (child.step.is_unnamed()) {
    for (const Node& member : child.children) add(places_of(member, content));
  } else if (child.step.kind == Step::Kind::child) {
    for (const NameTest& name : child.step.names) {
      add(name.local == "*" ? content.wildcards() : content.places_of(schema_name(name, content.schema())));
    }
  }
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  const bool is_nth = child.step.position && child.step.values.empty() && child.step.names.size() == 1;
  return is_nth ? content.places_of_nth(places, child.step.position.value_or(1)) : places;
}

const Node* find_attribute(const Node& element, std::string_view uri, std::string_view local) {
  const auto found = std::ranges::find_if(element.children, [&](const Node& child) {
    return child.step.kind == Step::Kind::attribute && child.step.names[0].uri == uri &&
           child.step.names[0].local == local;
  });
  return found == element.children.end() ? nullptr : &*found;
}

void apply_schema(Mapping& mapping) {
  if (mapping.schema_files.empty()) return;
  if (!mapping.schema) mapping.schema = Schema::load(mapping.schema_files, mapping.limits);
  ContentModels models(*mapping.schema);
  bind_names(mapping, models);
  add_required(mapping, models);
  assign_prefixes(mapping);
  order_children(mapping.tree);
}

std::vector<std::pair<std::size_t, std::size_t>> exclusive_children(const Node& parent) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  if (!parent.content) return pairs;
  std::vector<ContentModel::Places> places;
  for (const Node& child : parent.children) {
    places.push_back(places_of(child, *parent.content));
    for (std::size_t earlier = 0; earlier + 1 < places.size(); ++earlier) {
      if (parent.content->exclude_each_other(places[earlier], places.back())) {
        pairs.emplace_back(earlier, places.size() - 1);
      }
    }
  }
  return pairs;
}

bool goes_before(const Node& parent, const Node& child, std::string_view uri, std::string_view qualified) {
  if (!parent.content) return false;
  const ContentModel& content = *parent.content;
  const ExpandedName sibling =
      content.schema().is_dtd()
          ? ExpandedName{"", std::string(qualified)}
          : ExpandedName{std::string(uri), std::string(qualified.substr(qualified.find(':') + 1))};
  return content.precedes(places_of(child, content), content.places_of(sibling));
}

}  // namespace xmlmap

#include "mapper/matching/xpath/xpath.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/xml/markup_writer.hpp"
#include "mapper/matching/xpath/reach.hpp"
#include "model/load/mapping_xpath.hpp"

namespace xmlmap::flattening {
namespace {

Misfit misfit_of(const xpath::XPathError& error, const Place& place) {
  return {.reason = fmt::format("the XPath fails: {}", error.what()),
          .hint = fmt::format("{} at {}", error.hint().empty() ? "change it" : error.hint(), place.text())};
}

}  // namespace

XPath::XPath(const Plan& plan)
    : plan_(plan), builder_(tree_, {.namespace_for = [this](const XmlName& name, bool is_attribute) {
                              return uri_for_xpath(plan_, name, is_attribute, *plain_uri_);
                            }}) {}

void XPath::use_root(const std::string& root_uri) {
  const std::string_view listed = plan_.mapping().namespaces.first_listed(root_uri);
  if (plain_uri_ && (plan_.has_default_namespace() || *plain_uri_ == listed)) return;
  plain_uri_ = plan_.default_namespace().value_or(std::string(listed));
  try {
    compile_all();
  } catch (...) {
    plain_uri_.reset();
    throw;
  }
}

void XPath::compile_all() {
  evaluator_.reset();
  program_ = std::make_unique<xpath::Program>(xpath::ProgramOptions{.mode = xpath::Mode::mapping});
  parameters_.clear();
  ancestors_.clear();
  for (const PlanNode& node : plan_.nodes()) {
    if (node.asks_xpath) compile_predicates(node);
    for (const Take& take : node.takes) {
      if (take.what != Take::What::xpath) continue;
      const Field& field = *take.slot->field;
      xpath::Syntax syntax = parse_xpath(field.xpath, plan_.mapping(), field.place, *plain_uri_);
      if (take.is_projected) static_cast<void>(separate_outer_paths(syntax));
      columns_[&field] = compile(syntax);
    }
  }
  evaluator_.emplace(*program_);
  for (const auto& [name, variable] : parameters_) {
    evaluator_->set(variable, xpath::Item::of_text(plan_.mapping().parameter(name)));
  }
}

XPath::Compiled XPath::compile(const xpath::Syntax& syntax) {
  Compiled compiled;
  compiled.expression = &program_->compile(syntax, [&](const xpath::ExpandedName& name) {
    const std::optional<std::size_t> levels_up = levels_up_of(name);
    if (!levels_up) return parameters_.try_emplace(name.local, program_->add_variable()).first->second;
    const std::size_t index = std::ranges::find(ancestors_, *levels_up, &Ancestor::levels_up) - ancestors_.begin();
    if (index == ancestors_.size())
      ancestors_.push_back({.levels_up = *levels_up, .variable = program_->add_variable()});
    compiled.ancestors.push_back(index);
    return ancestors_[index].variable;
  });
  return compiled;
}

void XPath::compile_predicates(const PlanNode& node) {
  const auto parsed = [&](const std::string& text) {
    return parse_xpath(text, plan_.mapping(), node.source->place, *plain_uri_);
  };
  Predicates& predicates = predicates_[&node] = {};
  const std::string text = node.source->step.predicates();
  for (xpath::Syntax& predicate : parsed(step_with(text)).parts) {
    const Reach reach = node.has_projected_predicates ? separate_outer_paths(predicate) : reach_of(predicate);
    if (reach.uses_last) {
      std::string names;
      for (const NameTest& name : node.step.names) names += (names.empty() ? "" : "|") + name.text();
      predicates.among_siblings = compile(parsed(fmt::format("({}){}", names, text))).expression;
      return;
    }
    predicates.each.push_back(compile(predicate));
    predicates.each.back().counts_siblings = reach.uses_position || may_be_number(predicate);
  }
}

xpath::Node XPath::find_ancestor(std::size_t levels_up) const {
  xpath::NodeIndex node = element_;
  for (; levels_up > 0 && node > 1; --levels_up) node = tree_.parent(node);
  if (levels_up == 0) return {&tree_, node};
  std::size_t depth = location_.depth;
  // Counting down from `whole_document` leaves far more than any depth.
  if (levels_up > depth && levels_up < whole_document / 2) return {};
  depth -= std::min(depth, levels_up);
  if (projection_ == nullptr) return {&tree_, 0};
  const Projection::Element* const element = projection_->around(location_.offset, depth);
  return element == nullptr ? xpath::Node() : xpath::Node{&projection_->tree, element->node};
}

/// The evaluator keeps what it has worked out from an ancestor for as long as that is not set again.
xpath::Focus XPath::focus_for(const Compiled& compiled) {
  for (const std::size_t index : compiled.ancestors) {
    Ancestor& ancestor = ancestors_[index];
    const xpath::Node node = find_ancestor(ancestor.levels_up);
    const std::uint64_t serial = node.document == nullptr ? 0 : node.document->serial();
    if (ancestor.tree_serial == serial && ancestor.node == node.index) continue;
    ancestor.tree_serial = serial;
    ancestor.node = node.index;
    const xpath::Item item = node;
    evaluator_->set(ancestor.variable, std::span(&item, node.document == nullptr ? 0 : 1));
  }
  // An element is not held for predicates that ask only for its position, and any item can have that.
  return {.item = element_ == xpath::no_node ? xpath::Item::of_boolean(true) : xpath::Node{&tree_, element_}};
}

std::variant<bool, Misfit> XPath::selects(const PlanNode& node, std::uint32_t* counters) try {
  Predicates& predicates = predicates_.at(&node);
  if (predicates.among_siblings != nullptr) return is_among_selected(predicates);
  return std::ranges::all_of(predicates.each, [&](const Compiled& predicate) {
    xpath::Focus focus = focus_for(predicate);
    if (predicate.counts_siblings) focus.size = focus.position = ++*counters++;
    return evaluator_->test_predicate(*predicate.expression, focus);
  });
} catch (const xpath::XPathError& error) {
  return misfit_of(error, node.source->place);
}

bool XPath::is_among_selected(Predicates& predicates) {
  if (std::exchange(predicates.tree_serial, tree_.serial()) != tree_.serial()) {
    predicates.parents_done = {};
    predicates.selected = {};
  }
  const xpath::Node parent{&tree_, tree_.parent(element_)};
  if (!predicates.parents_done.contains(parent.index)) {
    for (const xpath::Item& item : evaluator_->evaluate(*predicates.among_siblings, {.item = parent})) {
      predicates.selected.insert(item.node().index);
    }
    predicates.parents_done.insert(parent.index);
  }
  return predicates.selected.contains(element_);
}

std::variant<Cell, Misfit> XPath::value_of(const Field& field, Arena& arena) try {
  const Compiled& compiled = columns_.at(&field);
  const std::span<const xpath::Item> items = evaluator_->evaluate(*compiled.expression, focus_for(compiled));
  if (items.empty()) return Cell();
  if (items.size() > 1) {
    return Misfit{
        .reason = fmt::format("the XPath gives {} {}, not one", items.size(), items[0].is_node() ? "nodes" : "values"),
        .hint = fmt::format("pick one with ({})[1] at {}", field.xpath, field.place.text())};
  }
  const xpath::Item& item = items[0];
  if (item.type() == xpath::ItemType::double_float && std::isinf(item.floating()))
    return arena.copy(item.floating() > 0 ? "INF" : "-INF");
  if (!field.type.is_markup() || !item.is_node() || item.node().kind() != xpath::NodeKind::element)
    return arena.copy(evaluator_->string_of(item));

  const xpath::NodeIndex element = item.node().index;
  MarkupWriter writer(plan_.has_default_namespace());
  Arena values;
  replay_nodes(field.type.kind == TypeKind::xml ? element : tree_.children_begin(element), tree_.end(element), writer,
               values);
  return arena.copy(writer.markup());
} catch (const xpath::XPathError& error) {
  return misfit_of(error, field.place);
}

std::string XPath::markup_of_aside(xpath::NodeIndex node) const {
  const std::string_view content = tree_.text(node);
  if (tree_.kind(node) == xpath::NodeKind::comment) return fmt::format("<!--{}-->", content);
  return fmt::format("<?{}{}{}?>", tree_.name(node).qualified, content.empty() ? "" : " ", content);
}

}  // namespace xmlmap::flattening

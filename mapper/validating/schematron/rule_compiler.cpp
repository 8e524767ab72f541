#include "mapper/validating/schematron/rule_compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "io/xml/characters.hpp"
#include "mapper/validating/schematron/instructions.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::validating::schematron {
namespace {

constexpr std::size_t deepest_extension = 64;

/// Nothing if the element has none of the attributes that give a level.
std::optional<Finding::Level> level_of(const SourceNode& source, const ExpressionReader& reader) {
  std::optional<Finding::Level> level;
  for (const char* attribute : {"severity", "flag", "role"}) {
    const std::string word = lower_case(reader.filled(source.token(attribute)));
    if (word == "warning" || word == "warn") return Finding::Level::warning;
    if (word == "info" || word == "information") return Finding::Level::info;
    if (word == "fatal" || word == "error") return Finding::Level::error;
    if (!word.empty()) level = Finding::Level::error;
  }
  return level;
}

bool is_literal_element(const SourceNode& node) {
  return !node.is_text() && !node.is_xslt() && node.name().uri != schematron_namespace;
}

/// Leaves out the white space between tags, as XSLT does.
void copy_content(const SourceNode& source, xpath::Document& tree) {
  const xpath::Document& from = source.file->tree;
  const auto name_of = [&](xpath::NodeIndex node) {
    return tree.intern(from.name(node).uri, from.name(node).qualified);
  };
  for (const SourceNode& node : source.content()) {
    if (node.is_text()) {
      if (!is_blank(node.text())) tree.add_text(Cell::padded(node.text()));
      continue;
    }
    if (!is_literal_element(node)) node.refuse();
    tree.start_element(name_of(node.index));
    for (auto attribute = node.index + 1; attribute < from.children_begin(node.index); ++attribute) {
      if (from.text(attribute).find('{') != std::string_view::npos) {
        node.fail("an attribute inside a variable cannot have an expression in braces");
      }
      tree.add_attribute(name_of(attribute), from.text(attribute));
    }
    copy_content(node, tree);
    tree.end_element();
  }
}

std::string last_name_of(const PathEnd& end) { return end.steps.empty() ? "" : end.steps.back().local.value_or(""); }

void note_names(const PathEnd& end, RuleSet& set) {
  for (const xpath::NodeTest& step : end.steps) {
    if (step.kind != xpath::NodeKind::element || !step.uri) continue;
    set.namespaces.insert(*step.uri);
    if (end.starts_at_document && &step == end.steps.data() && step.local) set.roots.insert({*step.uri, *step.local});
  }
}

}  // namespace

bool is_variable(const SourceNode& node) { return node.is("let") || node.is_xslt("variable") || node.is_xslt("param"); }

bool is_prose(const SourceNode& node) { return node.is("title") || node.is("p"); }

void refuse_attributes(const SourceNode& node, std::initializer_list<std::string_view> attributes) {
  for (const std::string_view attribute : attributes) {
    if (!node.attribute(attribute)) continue;
    node.fail(fmt::format("the attribute {} of <{}> is not supported", attribute, node.name().qualified),
              "the manual's page on rules lists what a rule set can use");
  }
}

const xpath::Expression& RuleCompiler::compile(const WrittenExpression& written, const xpath::VariableScope& scope) {
  return *at_source(written.source, written.text, [&] { return &set_.program.compile(written.syntax, scope); });
}

Let RuleCompiler::let_of(const SourceNode& source, xpath::Variable variable, const xpath::VariableScope& scope,
                         const std::function<bool(const xpath::ExpandedName&)>& is_fixed) {
  if (std::ranges::any_of(source.content(), is_literal_element)) {
    refuse_attributes(source, {"as", "value", "select"});
    xpath::Document& tree = set_.trees.emplace_back();
    copy_content(source, tree);
    tree.finish();
    return {.variable = variable, .tree = &tree, .is_constant = true};
  }
  const WrittenExpression value = value_of_variable(source, reader_);
  return {.variable = variable, .value = &compile(value, scope), .is_constant = is_constant(value.syntax, is_fixed)};
}

void RuleCompiler::add_rule(const SourceNode& source, const xpath::VariableScope& globals) {
  refuse_attributes(source, {"visit-each"});
  const WrittenExpression context = reader_.read(source, "context");
  add_contexts(context, globals);
  set_.rules.push_back({.source = source,
                        .pattern = static_cast<std::uint32_t>(set_.patterns.size() - 1),
                        .context_text = context.text,
                        .first_assertion = static_cast<std::uint32_t>(set_.assertions.size())});
  locals_.clear();
  scope_ = [&](const xpath::ExpandedName& name) {
    const auto local =
        std::find_if(locals_.rbegin(), locals_.rend(), [&](const Local& one) { return one.name == name; });
    return local != locals_.rend() ? local->variable : globals(name);
  };
  add_content(source, 0);
  set_.rules.back().assertions_end = set_.assertions.size();
}

void RuleCompiler::add_contexts(const WrittenExpression& context, const xpath::VariableScope& globals) {
  const xpath::Syntax& whole = context.syntax;
  const bool has_several = whole.kind == xpath::Syntax::Kind::union_of;
  for (const xpath::Syntax& pattern : has_several ? std::span(whole.parts) : std::span(&whole, 1)) {
    const xpath::Expression* const match =
        at_source(context.source, context.text, [&] { return &set_.program.compile_pattern(pattern, globals); });
    const std::optional<xpath::Syntax> on_name = name_condition_of(pattern);
    const xpath::Expression* const name_condition = on_name ? &set_.program.compile(*on_name) : nullptr;
    for (const PathEnd& end : ends_of_pattern(pattern)) {
      if (set_.patterns.back().documents == nullptr) note_names(end, set_);
      set_.contexts[last_name_of(end)].push_back({.end = end,
                                                  .rule = static_cast<std::uint32_t>(set_.rules.size()),
                                                  .name_condition = name_condition,
                                                  .match = end.is_exact && !end.steps.empty() ? nullptr : match});
    }
  }
}

void RuleCompiler::add_content(const SourceNode& source, std::size_t depth) {
  if (depth > deepest_extension) source.fail("these rules extend each other without end", "remove one <extends>");
  for (const SourceNode& child : set_.sources->children_of(source)) {
    if (child.is("assert") || child.is("report")) {
      add_assertion(child);
    } else if (is_variable(child)) {
      add_let(child);
    } else if (child.is("extends")) {
      add_content(abstract_rule(child), depth + 1);
    } else if (!is_prose(child)) {
      child.refuse();
    }
  }
}

void RuleCompiler::add_let(const SourceNode& source) {
  const xpath::ExpandedName name = reader_.name_of(source);
  for (const Local& earlier : locals_) {
    if (earlier.name != name || earlier.source == source || earlier.source.parent() != source.parent()) continue;
    source.fail(fmt::format("the rule has a variable {} already", source.token("name")), "rename one of the two");
  }
  const xpath::Variable variable = set_.program.add_variable();
  set_.rules.back().lets.push_back(let_of(source, variable, scope_, [](const xpath::ExpandedName&) { return false; }));
  locals_.push_back({.name = name, .variable = variable, .source = source});
}

/// The standard looks only in the rule's own pattern, but those for health records also extend rules of others.
SourceNode RuleCompiler::abstract_rule(const SourceNode& extends) const {
  const std::string id = reader_.filled(extends.required("rule"));
  const auto [first, end] = referents_.abstract_rules.equal_range(id);
  if (first == end) extends.fail("there is no abstract rule with the id " + in_quotes(id));
  if (std::next(first) == end) return first->second;
  for (auto one = first; one != end; ++one) {
    if (one->second.parent() == extends.parent().parent()) return one->second;
  }
  extends.fail("several abstract rules have the id " + in_quotes(id), "give each an id of its own");
}

void RuleCompiler::add_assertion(const SourceNode& source) {
  const SourceNode& rule = set_.rules.back().source;
  WrittenExpression test = reader_.read(source, "test");
  Assertion assertion{.source = source,
                      .id = reader_.filled(source.token("id")),
                      .is_report = source.is("report"),
                      .test = &compile(test, scope_),
                      .diagnostics = details_of(source, "diagnostics", referents_.diagnostics),
                      .properties = details_of(source, "properties", referents_.properties)};
  if (assertion.id.empty()) assertion.id = Place{source.file->path.filename().string(), source.place().line}.text();
  std::optional<Finding::Level> level = level_of(source, reader_);
  if (!level) level = level_of(source.parent(), reader_);
  if (!level) level = level_of(rule, reader_);
  assertion.level = level.value_or(Finding::Level::error);
  if (const SourceNode& pointer = source.attribute("subject") ? source : rule; pointer.attribute("subject")) {
    assertion.subject = &compile(reader_.read(pointer, "subject"), scope_);
  } else {
    assertion.tested_node = only_node_of(test.syntax);
  }
  add_to_message(source, assertion.message);

  std::optional<std::vector<PathEnd>> ends = ends_that_matter(test.syntax, !assertion.is_report);
  set_.has_triggers.push_back(ends.has_value());
  for (PathEnd& end : std::move(ends).value_or(std::vector<PathEnd>())) {
    std::vector<Trigger>& triggers = set_.triggers[last_name_of(end)];
    triggers.push_back({.end = std::move(end), .assertion = static_cast<std::uint32_t>(set_.assertions.size())});
  }
  assertion.test_text = std::move(test.text);
  set_.assertions.push_back(std::move(assertion));
}

void RuleCompiler::add_to_message(const SourceNode& source, Message& message) {
  const std::vector<SourceNode> content = source.content();
  for (auto node = content.begin(); node != content.end(); ++node) {
    if (node->is_text()) {
      message.push_back({.text = reader_.filled(node->text())});
    } else if (node->is("value-of")) {
      message.push_back({.value = &compile(reader_.read(*node, "select"), scope_)});
    } else if (node->is("name")) {
      WrittenExpression path{.source = *node, .syntax = {.kind = xpath::Syntax::Kind::context_item}};
      if (node->attribute("path")) path = reader_.read(*node, "path");
      if (!path.syntax.calls("name") && !path.syntax.calls("local-name")) path.syntax = call_of("name", {path.syntax});
      message.push_back({.value = &compile(path, scope_)});
    } else if (node->is_xslt()) {
      // A variable is for all that follows it.
      const auto end = node->is_xslt("variable") ? content.end() : node + 1;
      message.push_back({.value = &compile({.source = *node, .syntax = text_of({node, end}, reader_)}, scope_)});
      node = end - 1;
    } else if (is_literal_element(*node) || node->is("emph") || node->is("span") || node->is("dir")) {
      add_to_message(*node, message);
    } else {
      node->refuse();
    }
  }
}

std::vector<Detail> RuleCompiler::details_of(const SourceNode& source, std::string_view attribute,
                                             const std::multimap<std::string, SourceNode>& known) {
  std::vector<Detail> details;
  for (const std::string& id : words_of(reader_.filled(source.token(attribute)))) {
    const auto [first, end] = known.equal_range(id);
    if (first == end) source.fail(fmt::format("none of the {} has the id {}", attribute, in_quotes(id)));
    for (auto one = first; one != end; ++one) {
      add_to_message(one->second, details.emplace_back(Detail{.source = one->second}).message);
    }
  }
  return details;
}

}  // namespace xmlmap::validating::schematron

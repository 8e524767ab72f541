#include "model/load/path.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/load/mapping_xpath.hpp"
#include "model/load/yaml.hpp"
#include "model/support/libxml.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

bool is_qualified_name(std::string_view name) { return xmlValidateQName(as_xml(std::string(name)), 0) == 0; }

/// Where `wanted` first stands outside brackets and quotes.
std::size_t find_outside(std::string_view text, std::string_view wanted) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (depth == 0 && text.substr(at).starts_with(wanted)) return at;
    depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0;
    if (text[at] == '\'' || text[at] == '"') at = std::min(text.find(text[at], at + 1), text.size());
  }
  return std::string_view::npos;
}

std::vector<std::string_view> split_outside(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = find_outside(text, separator); at != std::string_view::npos;
       at = find_outside(text, separator)) {
    parts.push_back(without_outer_space(text.substr(0, at)));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(without_outer_space(text));
  return parts;
}

class PathParser {
 public:
  PathParser(std::string_view path, const Mapping& mapping, const Place& place)
      : path_(path), mapping_(mapping), place_(place) {}

  [[nodiscard]] std::vector<Step> steps() const {
    std::vector<std::string_view> parts = split_outside(path_, "/");
    if (parts.size() > 1 && (parts[0].empty() || parts[0] == ".")) parts.erase(parts.begin());
    std::vector<Step> steps;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const bool at_any_depth = parts[i].empty() && i + 1 < parts.size();
      steps.push_back(step(parts[at_any_depth ? ++i : i]));
      if (!at_any_depth) continue;
      if (!steps.back().is_element()) fail("// must be followed by an element", "write //*/" + steps.back().text());
      steps.back().kind = Step::Kind::descendant;
    }
    return steps;
  }

 private:
  [[noreturn]] void fail(const std::string& cause, std::string hint = {}) const {
    const bool joins_paths = split_outside(path_, "|").size() > 1 && split_outside(path_, "/").size() > 1;
    if (joins_paths || path_.find("|@") != std::string_view::npos) hint = several_paths_hint;
    fail_at(place_, fmt::format("in the path {}: {}", in_quotes(path_), cause), std::move(hint));
  }

  [[nodiscard]] NameTest name(std::string_view text, bool of_attribute) const {
    if (text == "." || text == ".." || text.find("::") != std::string_view::npos) {
      fail("a path only goes down", "use $column for the element's own text, and $xpath to look up or sideways");
    }
    if (text == "*" && !of_attribute) return {"", "*"};
    const bool any_in_namespace = text.ends_with(":*") && !of_attribute;
    if (!is_qualified_name(any_in_namespace ? text.substr(0, text.size() - 2) : text)) {
      if (text.empty()) fail("a name is missing");
      fail(fmt::format("{} is no {} name", in_quotes(text), of_attribute ? "attribute" : "element"),
           text.starts_with('$') ? "a directive is a key of its own, under the path" : "");
    }
    const std::size_t colon = text.find(':');
    const std::string prefix(colon == std::string_view::npos ? "" : text.substr(0, colon));
    if (of_attribute && (text == "xmlns" || prefix == "xmlns")) {
      fail("namespaces are not attributes", "bind them under the top-level key namespaces");
    }
    return {prefix, std::string(text.substr(colon + 1)),
            of_attribute && prefix.empty() ? "" : namespace_of(prefix, mapping_, place_)};
  }

  [[nodiscard]] Step step(std::string_view text) const {
    if (text == "text()") return {Step::Kind::text};
    if (text.starts_with('@')) return {Step::Kind::attribute, {name(text.substr(1), true)}};
    const std::size_t bracket = std::min(text.find('['), text.size());
    Step step;
    for (const std::string_view alternative : split_outside(text.substr(0, bracket), "|")) {
      step.names.push_back(name(alternative, false));
    }
    if (bracket < text.size() && !read_simple_predicates(predicates(text.substr(bracket)), step)) {
      step = {.names = std::move(step.names), .xpath = std::string(text.substr(bracket))};
      check_xpath(step_with(step.xpath), mapping_, place_);
    }
    return step;
  }

  /// What stands in each pair of brackets.
  [[nodiscard]] std::vector<std::string_view> predicates(std::string_view text) const {
    std::vector<std::string_view> insides;
    while (!text.empty()) {
      if (!text.starts_with('[')) {
        fail(in_quotes(text) + " stands after a predicate", "in a|b[…], the predicate is for both");
      }
      const std::size_t size = find_outside(text.substr(1), "]");
      if (size == std::string_view::npos) {
        fail("a bracket or quote is not closed", "put the whole key in double quotes if it holds \" #\" or \": \"");
      }
      insides.push_back(without_outer_space(text.substr(1, size)));
      text = without_outer_space(text.substr(size + 2));
    }
    return insides;
  }

  bool read_simple_predicates(const std::vector<std::string_view>& insides, Step& step) const {
    for (const std::string_view inside : insides) {
      if (step.position) return false;
      if (const std::optional<std::size_t> position = whole_number<std::size_t>(inside)) {
        if (position == 0) fail("positions count from 1");
        step.position = position;
        continue;
      }
      for (const std::string_view condition : split_outside(inside, " and ")) {
        if (!read_value_predicate(condition, step.values.emplace_back())) return false;
      }
    }
    return true;
  }

  bool read_value_predicate(std::string_view text, ValuePredicate& predicate) const {
    const std::vector<std::string_view> sides = split_outside(text, "=");
    const std::string_view value = sides.back();
    const bool is_literal =
        (value.starts_with('\'') || value.starts_with('"')) && value.find(value[0], 1) == value.size() - 1;
    if (sides.size() != 2 || !is_literal) return false;
    predicate.value = value.substr(1, value.size() - 2);
    for (const std::string_view part : split_outside(sides[0], "/")) {
      const bool is_attribute = part.starts_with('@');
      if (predicate.attribute || !is_qualified_name(part.substr(is_attribute ? 1 : 0))) return false;
      if (is_attribute) {
        predicate.attribute = name(part.substr(1), true);
      } else {
        predicate.elements.push_back(name(part, false));
      }
    }
    return true;
  }

  std::string_view path_;
  const Mapping& mapping_;
  const Place& place_;
};

}  // namespace

std::optional<std::string> namespace_of(std::string_view prefix, const Mapping& mapping, const Place& place) {
  const auto& bindings = mapping.namespaces.bindings;
  const auto bound = std::ranges::find(bindings, prefix, &Namespaces::Binding::prefix);
  if (bound != bindings.end()) return bound->uri;
  if (prefix == "xml") return std::string(xml_namespace);
  if (prefix == "xsi") return std::string(xsi_namespace);
  if (prefix.empty() || mapping.namespaces.ignore) return std::nullopt;
  fail_at(place, fmt::format("the prefix {} is not bound", prefix),
          fmt::format("add namespaces: {{{0}: URI}}, with the URI of the document's xmlns:{0}", prefix));
}

std::vector<Step> parse_path(std::string_view path, const Mapping& mapping, const Place& place) {
  return PathParser(path, mapping, place).steps();
}

}  // namespace xmlmap

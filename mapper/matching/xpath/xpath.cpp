#include "mapper/matching/xpath/xpath.hpp"

#include <fmt/core.h>
#include <libxml/xpathInternals.h>

#include <cmath>

#include "io/xml/markup_writer.hpp"
#include "mapper/matching/xpath/xpath_reach.hpp"
#include "model/xpath_tokens.hpp"

namespace xmlmap::flattening {
namespace {

// XPath 1.0 has no default namespace, so plain names are given this prefix.
constexpr const char* plain_prefix = "xmlmap-plain";

std::string number_text(double number) {
  if (!std::isfinite(number)) return std::isnan(number) ? "NaN" : number > 0 ? "INF" : "-INF";
  // A double holds 15 digits; more would show the noise of binary arithmetic, as in 0.30000000000000004.
  const int whole_digits = number == 0 ? 1 : static_cast<int>(std::floor(std::log10(std::abs(number)))) + 1;
  std::string text = fmt::format("{:.{}f}", number + 0.0, std::max(15 - whole_digits, 1));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

Cell markup_of(xmlNode& element, TypeKind kind, MarkupWriter writer, Arena& arena) {
  Arena values;
  if (kind == TypeKind::xml) ElementTree::replay(element, writer, values);
  for (xmlNode* child = element.children; kind != TypeKind::xml && child != nullptr; child = child->next) {
    ElementTree::replay(*child, writer, values);
  }
  return arena.copy(writer.markup());
}

}  // namespace

XPath::XPath(const Plan& plan)
    : mapping_(plan.mapping()),
      default_uri_(plan.default_namespace()),
      tree_([this](const XmlName& name, bool is_attribute) -> std::string_view {
        // By prefix, each prefix is its own namespace; libxml2 has bound xml for good.
        if (mapping_.namespaces.by_prefix) return name.prefix() == "xml" ? xml_namespace : name.prefix();
        if (mapping_.namespaces.ignore) return {};
        if (name.uri.empty() && is_attribute) return {};
        return name.uri.empty() && !default_uri_ ? plain_uri_ : mapping_.namespaces.first_listed(name.uri);
      }) {
  start_libxml();
  context_.reset(xmlXPathNewContext(nullptr));
  if (!context_) throw std::bad_alloc();
  context_->error = [](void* /*data*/, XmlErrorPointer /*error*/) {};
  xmlXPathContextSetCache(context_.get(), 1, -1, 0);
  xmlXPathRegisterNs(context_.get(), as_xml("xsi"), as_xml(std::string(xsi_namespace)));
  for (const auto& [prefix, uri] : mapping_.namespaces.bindings) {
    if (!prefix.empty()) xmlXPathRegisterNs(context_.get(), as_xml(prefix), as_xml(uri));
  }
  for (const auto& [name, value] : mapping_.parameters) {
    if (value) xmlXPathRegisterVariable(context_.get(), as_xml(name), xmlXPathNewString(as_xml(*value)));
  }
}

ElementTree& XPath::start_tree(const std::string& root_uri) {
  if (const std::string& uri = default_uri_ ? *default_uri_ : std::string(mapping_.namespaces.first_listed(root_uri));
      uri != plain_uri_) {
    plain_uri_ = uri;
    compiled_.clear();
    xmlXPathRegisterNs(context_.get(), as_xml(plain_prefix), as_xml(uri));
  }
  for (auto& [node, predicates] : predicates_) {
    if (!predicates.parents_done.empty()) predicates = {predicates.expression, true};
  }
  tree_.clear();
  return tree_;
}

std::string XPath::with_names_bound(const std::string& expression) const {
  std::string bound;
  const char* copied = expression.data();
  bool is_attribute = false;
  for (const XPathToken& token : xpath_tokens(expression)) {
    if (token.kind == XPathToken::Kind::variable) static_cast<void>(mapping_.parameter(token.text));
    if (token.kind == XPathToken::Kind::name_test) {
      const std::size_t colon = token.text.find(':');
      bound.append(copied, token.text.data());
      copied = token.text.data();
      if (mapping_.namespaces.by_prefix) {
        const std::string prefix(token.text.substr(0, colon));
        if (colon != std::string_view::npos) xmlXPathRegisterNs(context_.get(), as_xml(prefix), as_xml(prefix));
      } else if (mapping_.namespaces.ignore) {
        copied += colon + 1;
      } else if (colon == std::string_view::npos && token.text != "*" && !is_attribute && !plain_uri_.empty()) {
        bound.append(plain_prefix).append(":");
      }
    }
    if (!token.is("::")) {
      is_attribute = token.kind == XPathToken::Kind::axis && (token.text == "@" || token.text == "attribute");
    }
  }
  return bound.append(copied);
}

XPath::Result XPath::evaluate(const std::string& expression, xmlNode& context, const Place& place) {
  Compiled& compiled = compiled_[&expression];
  if (!compiled) compiled.reset(xmlXPathCtxtCompile(context_.get(), as_xml(with_names_bound(expression))));
  context_->doc = context.doc;
  context_->node = &context;
  context_->contextSize = context_->proximityPosition = 1;
  Result result(compiled ? xmlXPathCompiledEval(compiled.get(), context_.get()) : nullptr);
  if (result) return result;
  throw Error(ErrorCode::mapping, place, fmt::format("the XPath {} cannot be evaluated", in_quotes(expression)),
              "check the number and kinds of its functions' arguments");
}

bool XPath::selects(const PlanNode& node, xmlNode& element) {
  Predicates& predicates = predicates_[&node];
  if (predicates.expression.empty()) {
    predicates.counts_siblings = reach_of_predicates(node.source->step.predicates()).counts_siblings;
    std::string names;
    for (const NameTest& name : node.step.names) names += (names.empty() ? "" : "|") + name.text();
    predicates.expression =
        (predicates.counts_siblings ? '(' + names + ')' : "self::*") + node.source->step.predicates();
  }
  if (!predicates.counts_siblings) {
    const Result itself = evaluate(predicates.expression, element, node.source->place);
    return !xmlXPathNodeSetIsEmpty(itself->nodesetval);
  }
  if (predicates.parents_done.insert(element.parent).second) {
    const Result siblings = evaluate(predicates.expression, *element.parent, node.source->place);
    if (const xmlNodeSet* nodes = siblings->nodesetval; !xmlXPathNodeSetIsEmpty(nodes)) {
      predicates.selected.insert(nodes->nodeTab, nodes->nodeTab + nodes->nodeNr);
    }
  }
  return predicates.selected.contains(&element);
}

std::variant<Cell, Misfit> XPath::value_of(const Field& field, xmlNode& element, Arena& arena) {
  const Result result = evaluate(field.xpath, element, field.place);
  if (result->type == XPATH_NUMBER) return arena.copy(number_text(result->floatval));
  if (result->type == XPATH_BOOLEAN) return boolean_cell(result->boolval != 0);
  if (result->type != XPATH_NODESET) return arena.copy(as_view(result->stringval));

  const xmlNodeSet* nodes = result->nodesetval;
  if (xmlXPathNodeSetIsEmpty(nodes)) return Cell();
  if (nodes->nodeNr > 1) {
    return Misfit{fmt::format("the XPath gives {} nodes, not one", nodes->nodeNr),
                  fmt::format("pick one with ({})[1] at {}", field.xpath, field.place.text())};
  }
  xmlNode& found = *nodes->nodeTab[0];
  if (field.type.is_markup() && found.type == XML_ELEMENT_NODE)
    return markup_of(found, field.type.kind, MarkupWriter(default_uri_.has_value()), arena);
  return arena.copy(as_view(XmlString(xmlXPathCastNodeToString(&found)).get()));
}

}  // namespace xmlmap::flattening

#include "model/xpath/syntax/type_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/schema/types/atomic_value.hpp"
#include "model/support/strings.hpp"
#include "model/xpath/error.hpp"

namespace xmlmap::xpath {

ExpandedName TypeParser::resolve(std::string_view name, std::string_view default_uri, std::size_t offset) const {
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos) return {.uri = std::string(default_uri), .local = std::string(name)};
  const std::string_view prefix = name.substr(0, colon);
  std::optional<std::string> uri = options_.namespace_of ? options_.namespace_of(prefix) : std::nullopt;
  if (!uri && prefix == "xml") uri = "http://www.w3.org/XML/1998/namespace";
  if (!uri && prefix == "xs") uri = schema_namespace;
  if (!uri && prefix == "fn") uri = function_namespace;
  if (!uri) {
    throw XPathError("XPST0081", fmt::format("the prefix {} is not declared", prefix), "declare its namespace", offset);
  }
  return {.uri = std::move(*uri), .local = std::string(name.substr(colon + 1))};
}

bool TypeParser::at_kind_test() const {
  constexpr std::string_view kinds[] = {
      "node",      "text",          "comment",        "processing-instruction", "element",
      "attribute", "document-node", "schema-element", "schema-attribute"};
  return std::ranges::count(kinds, cursor_.word()) > 0 && cursor_.peek_past_word() == '(';
}

NodeTest TypeParser::name_test(NodeKind kind) {
  const std::size_t offset = cursor_.offset();
  const std::string_view name = cursor_.take_name(true);
  if (name.empty()) cursor_.fail_expecting("a name");
  NodeTest test{.kind = kind};
  if (!name.ends_with('*')) test.local = name.substr(name.find(':') + 1);
  if (!name.starts_with('*') && !options_.ignores_namespaces) {
    test.uri = resolve(name, kind == NodeKind::element ? options_.default_namespace : "", offset).uri;
  }
  return test;
}

void TypeParser::read_name_and_type(NodeTest& test) {
  if (cursor_.peek() == ')') return;
  const Cursor start = cursor_;
  test = name_test(*test.kind);
  if (!options_.ignores_namespaces && test.uri.has_value() != test.local.has_value()) {
    start.fail_expecting("a name or *");
  }
  if (!cursor_.take(",")) return;
  const std::size_t offset = cursor_.offset();
  const std::string_view written = cursor_.take_name();
  if (written.empty()) cursor_.fail_expecting("a type");
  const ExpandedName type = resolve(written, options_.default_namespace, offset);
  const bool is_general = type.local == "anyType" || type.local == "anySimpleType" || type.local == "untyped";
  if (type.uri != schema_namespace || !(is_general || atomic_type_named(type.local))) {
    throw XPathError("XPST0008", fmt::format("{} is not one of XML Schema's own types", written), {}, offset);
  }
  test.type = type.local;
  if (test.kind == NodeKind::element) cursor_.take("?");
}

NodeTest TypeParser::kind_test() {
  const std::size_t offset = cursor_.offset();
  const std::string_view kind = cursor_.take_name();
  cursor_.expect("(");
  NodeTest test;
  if (kind == "text") {
    test.kind = NodeKind::text;
  } else if (kind == "comment") {
    test.kind = NodeKind::comment;
  } else if (kind == "processing-instruction") {
    test.kind = NodeKind::instruction;
    if (cursor_.peek() == '\'' || cursor_.peek() == '"') {
      test.local = without_outer_space(cursor_.take_string());
      if (options_.mode == Mode::standard && !is_name_without_colon(*test.local)) {
        throw XPathError("XPTY0004", "no processing instruction can have that name", {}, offset);
      }
    } else if (const std::string_view target = cursor_.word(); !target.empty()) {
      test.local = target;
      cursor_.advance(target.size());
    }
    if (test.local) test.uri = "";
  } else if (kind == "element" || kind == "attribute") {
    test.kind = kind == "element" ? NodeKind::element : NodeKind::attribute;
    read_name_and_type(test);
  } else if (kind == "document-node") {
    if (cursor_.word().ends_with("element") && at_kind_test()) {
      test = kind_test();
      test.names_root_element = true;
    }
    test.kind = NodeKind::document;
  } else if (kind != "node") {
    throw XPathError("XPST0008", fmt::format("{}() needs an imported schema, and there is none", kind),
                     "test the name alone", offset);
  }
  cursor_.expect(")");
  return test;
}

ItemType TypeParser::atomic_type() {
  const std::size_t offset = cursor_.offset();
  const std::string_view written = cursor_.take_name();
  if (written.empty()) cursor_.fail_expecting("a type");
  const ExpandedName name = resolve(written, options_.default_namespace, offset);
  const std::optional<ItemType> type = atomic_type_named(name.local);
  if (type && name.uri == schema_namespace) return *type;
  throw XPathError("XPST0051", fmt::format("{} is not one of XML Schema's own atomic types", written),
                   type ? fmt::format("write xs:{}", name.local) : "use one such as xs:string, xs:decimal or xs:date",
                   offset);
}

SequenceType TypeParser::single_type() {
  const std::size_t offset = cursor_.offset();
  const ItemType type = atomic_type();
  if (is_abstract(type)) {
    throw XPathError("XPST0080", fmt::format("nothing can be cast to xs:{}", name_of(type)), {}, offset);
  }
  return {.kind = SequenceType::Kind::atomic, .atomic = type, .allows_none = cursor_.take("?"), .allows_many = false};
}

SequenceType TypeParser::sequence_type() {
  SequenceType type;
  const std::string_view word = cursor_.word();
  if ((word == "empty-sequence" || word == "item") && cursor_.peek_past_word() == '(') {
    cursor_.advance(word.size());
    cursor_.expect("(");
    cursor_.expect(")");
    if (word != "item") return {.kind = SequenceType::Kind::empty};
  } else if (at_kind_test()) {
    type = {.kind = SequenceType::Kind::node, .node = kind_test()};
  } else {
    type = {.kind = SequenceType::Kind::atomic, .atomic = atomic_type()};
  }
  const char mark = cursor_.peek();
  type.allows_none = mark == '?' || mark == '*';
  type.allows_many = mark == '+' || mark == '*';
  if (type.allows_none || type.allows_many) cursor_.advance(1);
  return type;
}

SequenceType parse_sequence_type(std::string_view text, const ParseOptions& options) {
  Cursor cursor(text);
  SequenceType type = TypeParser(cursor, options).sequence_type();
  if (!cursor.at_end()) cursor.fail_expecting("the end of the type");
  return type;
}

ExpandedName parse_name(std::string_view text, const ParseOptions& options) {
  Cursor cursor(text);
  const std::string_view name = cursor.take_name();
  if (name.empty() || !cursor.at_end()) cursor.fail_expecting("a name");
  return TypeParser(cursor, options).resolve(name, "", 0);
}

}  // namespace xmlmap::xpath

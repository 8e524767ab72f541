#include "mapper/validating/schematron/instructions.hpp"

#include <algorithm>

#include "io/xml/characters.hpp"
#include "model/xpath/limits.hpp"

namespace xmlmap::validating::schematron {
namespace {

using xpath::Syntax;

template <class... Parts>
std::vector<Syntax> parts_of(Parts&&... parts) {
  std::vector<Syntax> all;
  (all.push_back(std::forward<Parts>(parts)), ...);
  return all;
}

Syntax literal_of(std::string_view text) { return {.kind = Syntax::Kind::string, .text = std::string(text)}; }

Syntax untyped(Syntax text) {
  return {.kind = Syntax::Kind::cast,
          .parts = parts_of(std::move(text)),
          .type = {.kind = xpath::SequenceType::Kind::atomic,
                   .atomic = xpath::ItemType::untyped_atomic,
                   .allows_none = false,
                   .allows_many = false}};
}

Syntax joined(Syntax items, std::string_view separator) {
  const xpath::ExpandedName item{.local = "item"};
  Syntax string = call_of("string", parts_of(Syntax{.kind = Syntax::Kind::variable, .text = "item", .name = item}));
  Syntax strings{.kind = Syntax::Kind::for_each, .parts = parts_of(std::move(items), std::move(string)), .name = item};
  return untyped(call_of("string-join", parts_of(std::move(strings), literal_of(separator))));
}

bool is_indentation(const SourceNode& node) { return node.is_text() && is_blank(node.text()); }
bool gives_items(const SourceNode& node) { return node.is_xslt("sequence") || node.is_xslt("copy-of"); }

class Translator {
 public:
  /// Items that become text have spaces between them, and texts have none.
  enum class Result { items, text };

  explicit Translator(const ExpressionReader& reader, std::size_t depth = 0) : reader_(reader), depth_(depth) {}

  [[nodiscard]] Syntax body(std::span<const SourceNode> nodes, Result result) const {
    Syntax all{.kind = Syntax::Kind::sequence};
    for (auto node = nodes.begin(); node != nodes.end(); ++node) {
      if (is_indentation(*node)) continue;
      if (node->is_xslt("variable")) {
        const Translator inner = deeper(*node);
        all.parts.push_back(
            {.kind = Syntax::Kind::let,
             .parts = parts_of(inner.variable(*node).syntax, inner.body({node + 1, nodes.end()}, result)),
             .name = reader_.name_of(*node)});
        break;
      }
      if (result == Result::text && gives_items(*node)) {
        const auto end = std::find_if(node, nodes.end(),
                                      [](const SourceNode& one) { return !gives_items(one) && !is_indentation(one); });
        all.parts.push_back(joined(body({node, end}, Result::items), " "));
        node = end - 1;
      } else {
        all.parts.push_back(deeper(*node).instruction(*node, result));
      }
    }
    if (all.parts.size() == 1) return std::move(all.parts.front());
    return all;
  }

  [[nodiscard]] Syntax text(std::span<const SourceNode> nodes) const { return joined(body(nodes, Result::text), ""); }

  [[nodiscard]] WrittenExpression variable(const SourceNode& node) const {
    const char* const attribute = node.is_xslt() ? "select" : "value";
    const std::vector<SourceNode> content = node.content();
    const bool has_content = !std::ranges::all_of(content, is_indentation);
    const bool has_type = node.attribute("as").has_value();
    if (has_content && node.attribute(attribute))
      node.fail("a variable has both an expression and content", "remove one");
    WrittenExpression value{.source = node};
    if (node.attribute(attribute) || (!has_content && !node.is_xslt())) {
      value = reader_.read(node, attribute);
    } else {
      value.syntax = has_type ? body(content, Result::items) : has_content ? text(content) : literal_of("");
    }
    if (has_type) {
      value.syntax = {
          .kind = Syntax::Kind::convert, .parts = parts_of(std::move(value.syntax)), .type = reader_.type_of(node)};
    }
    return value;
  }

 private:
  [[nodiscard]] Translator deeper(const SourceNode& node) const {
    if (depth_ == xpath::deepest_nesting) node.fail("variables, branches and instructions can nest 200 deep at most");
    return Translator(reader_, depth_ + 1);
  }

  [[nodiscard]] Syntax instruction(const SourceNode& node, Result result) const {
    if (node.is_text() || node.is_xslt("text")) return untyped(literal_of(node.text()));
    if (gives_items(node)) return reader_.read(node, "select").syntax;
    if (node.is_xslt("value-of") || node.is("value-of")) return value_of(node);
    if (node.is_xslt("if")) return branch(node, Syntax(), result);
    if (!node.is_xslt("choose")) node.refuse();
    std::vector<SourceNode> branches = node.content();
    std::erase_if(branches, is_indentation);
    return choice(branches, result);
  }

  [[nodiscard]] Syntax value_of(const SourceNode& node) const {
    const std::optional<std::string_view> separator = node.attribute("separator");
    if (separator && separator->find_first_of("{}") != std::string_view::npos) {
      node.fail("a separator cannot have an expression in braces", "use string-join()");
    }
    if (!node.attribute("select")) return joined(body(node.content(), Result::items), separator.value_or(""));
    Syntax items = reader_.read(node, "select").syntax;
    if (reader_.mode != xpath::Mode::standard) return untyped(call_of("string", parts_of(std::move(items))));
    return joined(std::move(items), separator.value_or(" "));
  }

  [[nodiscard]] Syntax branch(const SourceNode& node, Syntax otherwise, Result result) const {
    return {.kind = Syntax::Kind::condition,
            .parts = parts_of(reader_.read(node, "test").syntax, body(node.content(), result), std::move(otherwise))};
  }

  [[nodiscard]] Syntax choice(std::span<const SourceNode> branches, Result result) const {
    if (branches.empty()) return {};
    const SourceNode& first = branches.front();
    if (first.is_xslt("otherwise") && branches.size() == 1) return body(first.content(), result);
    if (!first.is_xslt("when")) first.refuse();
    return branch(first, deeper(first).choice(branches.subspan(1), result), result);
  }

  const ExpressionReader& reader_;
  std::size_t depth_;
};

}  // namespace

Syntax sequence_of(std::span<const SourceNode> instructions, const ExpressionReader& reader) {
  return Translator(reader).body(instructions, Translator::Result::items);
}

Syntax text_of(std::span<const SourceNode> instructions, const ExpressionReader& reader) {
  return Translator(reader).text(instructions);
}

WrittenExpression value_of_variable(const SourceNode& variable, const ExpressionReader& reader) {
  return Translator(reader).variable(variable);
}

Syntax call_of(std::string function, std::vector<Syntax> arguments) {
  return {.kind = Syntax::Kind::call,
          .parts = std::move(arguments),
          .text = function,
          .name = {.uri = std::string(xpath::function_namespace), .local = std::move(function)}};
}

}  // namespace xmlmap::validating::schematron

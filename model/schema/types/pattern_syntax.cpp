#include "model/schema/types/pattern_syntax.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <cctype>
#include <optional>
#include <string>

#include "model/error.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

using ClassPart = CharacterClass::Part;

/// The bits of the general categories whose names start with `name`: "Lu", or "L" for all letters.
std::uint32_t categories_named(std::string_view name) {
  // In the order of utf8proc_category_t.
  constexpr std::string_view names = "CnLuLlLtLmLoMnMcMeNdNlNoPcPdPsPePiPfPoSmScSkSoZsZlZpCcCfCsCo";
  static_assert(names.size() == 2 * (UTF8PROC_CATEGORY_CO + 1));
  std::uint32_t bits = 0;
  for (std::size_t index = 0; !name.empty() && index < names.size() / 2; ++index) {
    if (names.substr(2 * index, 2).starts_with(name)) bits |= 1U << index;
  }
  return bits;
}

ClassPart only(char32_t c) { return {.ranges = {{c, c}}}; }

class PatternParser {
 public:
  explicit PatternParser(std::string_view text) : whole_(text), rest_(text) {}

  PatternNode parse() {
    PatternNode root = choice(0);
    if (!rest_.empty()) fail("a ) closes nothing");
    return root;
  }

 private:
  static constexpr std::size_t deepest = 100;

  [[noreturn]] void fail(std::string_view why) const {
    throw WrongFacet(fmt::format("in the pattern {}, {}", in_quotes(whole_), why));
  }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  char32_t take_character() {
    if (rest_.empty()) fail("the end comes too early");
    const std::string_view character = leading_character(rest_);
    rest_.remove_prefix(character.size());
    return code_point_of(character);
  }

  /// What stands before the next `}`, which is passed over.
  std::string_view take_braced() {
    const std::size_t end = rest_.find('}');
    if (end == std::string_view::npos) fail("a { is not closed");
    const std::string_view inside = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return inside;
  }

  PatternNode choice(std::size_t depth) {
    if (depth > deepest) fail(fmt::format("groups nest more than {} deep", deepest));
    PatternNode node{.kind = PatternNode::Kind::choice};
    do {
      PatternNode& branch = node.parts.emplace_back();
      while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
        branch.parts.push_back(atom(depth));
        read_quantifier(branch.parts.back());
      }
    } while (take("|"));
    return node;
  }

  PatternNode atom(std::size_t depth) {
    if (take("(")) {
      PatternNode group = choice(depth + 1);
      if (!take(")")) fail("a ( is not closed");
      return group;
    }
    if (std::string_view("?*+]").find(rest_[0]) != std::string_view::npos) {
      fail(fmt::format("a {0} is out of place; write \\{0} for that character", rest_[0]));
    }
    PatternNode node{.kind = PatternNode::Kind::character};
    if (take("[")) {
      node.characters = bracketed(depth + 1);
    } else if (take(".")) {
      node.characters.parts = {{.ranges = {{'\n', '\n'}, {'\r', '\r'}}, .negated = true}};
    } else {
      const std::optional<ClassPart> many = class_escape();
      node.characters.parts = {many ? *many : only(literal())};
    }
    for (char32_t c = 0; c < 0x80; ++c) node.takes_byte[c] = node.characters.holds(c);
    return node;
  }

  void read_quantifier(PatternNode& node) {
    if (take("?")) {
      node.min = 0;
    } else if (const bool is_plus = take("+"); is_plus || take("*")) {
      node.min = is_plus ? 1 : 0;
      node.max = PatternNode::unbounded;
    } else if (take("{")) {
      const std::string_view counts = take_braced();
      const std::size_t comma = counts.find(',');
      const auto min = whole_number<std::size_t>(counts.substr(0, comma));
      const auto max = comma == std::string_view::npos ? min
                       : comma + 1 == counts.size()    ? PatternNode::unbounded
                                                       : whole_number<std::size_t>(counts.substr(comma + 1));
      if (!min || !max || *max < *min) fail(fmt::format("{{{}}} is no number of repeats", counts));
      node.min = *min;
      node.max = *max;
    }
  }

  /// A character that stands for itself, escaped or not.
  char32_t literal() {
    if (!take("\\")) return take_character();
    const char32_t c = take_character();
    if (c == 'n' || c == 'r' || c == 't') return c == 'n' ? '\n' : c == 'r' ? '\r' : '\t';
    // The standard lets fewer signs be escaped, but schemas in use have \/ and \$, and these can mean nothing else.
    if (c >= 0x80 || std::ispunct(static_cast<int>(c)) == 0) fail("a \\ starts an escape that XML Schema lacks");
    return c;
  }

  /// An escape that stands for many characters, such as \d or \p{Lu}, if one is next.
  std::optional<ClassPart> class_escape() {
    if (rest_.size() < 2 || rest_[0] != '\\' || std::string_view("sSdDwWiIcCpP").find(rest_[1]) == rest_.npos) {
      return std::nullopt;
    }
    const char letter = static_cast<char>(rest_[1] | 0x20);
    ClassPart part{.negated = (letter != rest_[1]) != (letter == 'w')};
    rest_.remove_prefix(2);
    if (letter == 's') part.ranges = {{'\t', '\n'}, {'\r', '\r'}, {' ', ' '}};
    if (letter == 'd') part.categories = categories_named("Nd");
    if (letter == 'w') part.categories = categories_named("P") | categories_named("Z") | categories_named("C");
    if (letter == 'i' || letter == 'c') part.ranges.assign(std::begin(name_starts), std::end(name_starts));
    if (letter == 'c') part.ranges.insert(part.ranges.end(), std::begin(name_followers), std::end(name_followers));
    if (letter != 'p') return part;

    if (!take("{")) fail("\\p needs a name in braces");
    const std::string_view name = take_braced();
    if (name.starts_with("Is")) {
      part.ranges = unicode_block(name.substr(2));
    } else {
      part.categories = categories_named(name);
    }
    if (part.ranges.empty() && part.categories == 0) fail(fmt::format("{} is no category or block of Unicode", name));
    return part;
  }

  /// From after a `[` to after its `]`.
  CharacterClass bracketed(std::size_t depth) {
    if (depth > deepest) fail(fmt::format("classes nest more than {} deep", deepest));
    CharacterClass characters{.negated = take("^")};
    if (rest_.starts_with(']')) fail("a class is empty");
    while (!take("]")) {
      if (!characters.parts.empty() && take("-[")) {
        characters.subtracted.push_back(bracketed(depth + 1));
        if (!rest_.starts_with(']')) fail("a subtraction must end its class");
      } else if (const std::optional<ClassPart> many = class_escape()) {
        characters.parts.push_back(*many);
      } else {
        CharacterRange& range = characters.parts.emplace_back(only(literal())).ranges.front();
        const bool is_plain_dash = rest_.starts_with("-]") || rest_.starts_with("-[") || rest_.starts_with("--[");
        if (!is_plain_dash && take("-")) range.last = literal();
        if (range.last < range.first) fail("a range runs backwards");
      }
    }
    return characters;
  }

  std::string_view whole_;
  std::string_view rest_;
};

}  // namespace

PatternNode parse_pattern(std::string_view text) { return PatternParser(text).parse(); }

}  // namespace xmlmap

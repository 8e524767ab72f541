#include "model/expression/tokens.hpp"

#include <re2/re2.h>

#include "model/expression/syntax.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

/// The text between a pair of quotes, in which two stand for one.
std::string unquoted(std::string_view text) {
  std::string inside;
  for (std::size_t at = 1; at + 1 < text.size(); at += text[at] == text[0] ? 2 : 1) inside += text[at];
  return inside;
}

}  // namespace

std::vector<SqlToken> sql_tokens(const ExpressionText& source) {
  using Kind = SqlToken::Kind;
  static const RE2 next(R"re(\s*(?:((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)|((?:\w|[^\x00-\x7F\pZ])+))re"
                        R"re(|('(?:[^']|'')*'|"(?:[^"]|"")*")|(<=|>=|<>|!=|\|\||\S)))re");
  std::vector<SqlToken> tokens;
  re2::StringPiece rest(source.text);
  for (std::string number, word, quoted, symbol; RE2::Consume(&rest, next, &number, &word, &quoted, &symbol);) {
    const std::size_t offset =
        rest.data() - source.text.data() - (number.size() + word.size() + quoted.size() + symbol.size());
    if (symbol == "'" || symbol == "\"") fail_in(source, offset, "expected a closing quote for this one");
    if (!number.empty()) tokens.push_back({Kind::number, number, offset});
    if (!word.empty()) tokens.push_back({Kind::word, word, offset, lower_case(word)});
    if (!quoted.empty()) {
      tokens.push_back({quoted[0] == '"' ? Kind::quoted_name : Kind::text, unquoted(quoted), offset});
    }
    if (!symbol.empty()) tokens.push_back({Kind::symbol, symbol, offset, symbol});
  }
  tokens.push_back({Kind::end, {}, source.text.size()});
  return tokens;
}

}  // namespace xmlmap

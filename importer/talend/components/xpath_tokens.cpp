#include "importer/talend/components/xpath_tokens.hpp"

#include <algorithm>
#include <cctype>

namespace xmlmap {
namespace {

using TokenKind = XPathToken::Kind;

bool is_xpath_letter(unsigned char c) { return c >= 0x80 || c == '_' || std::isalpha(c) != 0; }

std::size_t plain_name_size(std::string_view text) {
  const auto continues = [](unsigned char c) { return is_xpath_letter(c) || c == '-' || c == '.' || std::isdigit(c); };
  return text.empty() || !is_xpath_letter(text[0]) ? 0 : std::ranges::find_if_not(text, continues) - text.begin();
}

std::string_view leading_xpath_name(std::string_view text) {
  const std::size_t size = plain_name_size(text);
  const std::string_view rest = text.substr(size);
  if (!rest.starts_with(':') || rest.starts_with("::")) return text.substr(0, size);
  return text.substr(0, size + 1 + (rest.starts_with(":*") ? 1 : plain_name_size(rest.substr(1))));
}

std::string_view without_leading_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

bool ends_operand(const XPathToken& token) {
  if (token.kind == TokenKind::punctuation) return token.is(")") || token.is("]") || token.text.starts_with('.');
  return token.kind != TokenKind::operation && token.kind != TokenKind::axis && token.kind != TokenKind::function;
}

XPathToken leading_token(std::string_view text, bool follows_operand) {
  const char c = text[0];
  if (c == '\'' || c == '"') return {TokenKind::literal, text.substr(0, std::min(text.find(c, 1), text.size()) + 1)};
  if (c == '$') return {TokenKind::variable, leading_xpath_name(text.substr(1))};
  if (c == '@') return {TokenKind::axis, text.substr(0, 1)};
  if (c == '*') return {follows_operand ? TokenKind::operation : TokenKind::name_test, text.substr(0, 1)};
  if (const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
      number.find_first_not_of('.') != std::string_view::npos) {
    return {TokenKind::number, number};
  }
  if (is_xpath_letter(c)) {
    const std::string_view name = leading_xpath_name(text);
    const std::string_view next = without_leading_space(text.substr(name.size()));
    if (follows_operand) return {TokenKind::operation, name};
    if (next.starts_with("::")) return {TokenKind::axis, name};
    return {next.starts_with('(') ? TokenKind::function : TokenKind::name_test, name};
  }
  const bool is_operation = std::string_view("=!<>+-|").find(c) != std::string_view::npos;
  const bool is_pair =
      text.size() > 1 && (is_operation ? text[1] == '=' : text[1] == c && (c == '/' || c == '.' || c == ':'));
  return {is_operation ? TokenKind::operation : TokenKind::punctuation, text.substr(0, is_pair ? 2 : 1)};
}

}  // namespace

std::vector<XPathToken> xpath_tokens(std::string_view expression) {
  std::vector<XPathToken> tokens;
  for (std::string_view rest = expression; !(rest = without_leading_space(rest)).empty();) {
    tokens.push_back(leading_token(rest, !tokens.empty() && ends_operand(tokens.back())));
    rest = {tokens.back().text.end(), rest.end()};
  }
  return tokens;
}

}  // namespace xmlmap

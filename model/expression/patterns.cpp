#include <re2/re2.h>

#include <array>
#include <stdexcept>
#include <string>

#include "model/expression/characters.hpp"

namespace xmlmap {
namespace {

bool is_like(std::string_view text, std::string_view pattern, std::string_view escape) {
  // Only the latest % needs to take more, since it can take whatever an earlier one could.
  std::optional<std::string_view> after_percent;
  std::string_view not_taken;
  while (!text.empty() || !pattern.empty()) {
    const bool is_escaped = !escape.empty() && pattern.starts_with(escape) && pattern.size() > escape.size();
    if (is_escaped) pattern.remove_prefix(escape.size());
    const std::string_view wanted = first_characters(pattern, 1);
    const std::string_view found = first_characters(text, 1);
    pattern.remove_prefix(wanted.size());
    if (wanted == "%" && !is_escaped) {
      if (pattern.empty()) return true;
      after_percent = pattern;
      not_taken = text;
    } else if (!found.empty() && (wanted == found || (wanted == "_" && !is_escaped))) {
      text.remove_prefix(found.size());
    } else if (after_percent && !not_taken.empty()) {
      not_taken.remove_prefix(first_characters(not_taken, 1).size());
      text = not_taken;
      pattern = *after_percent;
    } else {
      return false;
    }
  }
  return true;
}

Value match_like(const Operands& in) { return Value(is_like(in.text(0), in.text(1), in.size() > 2 ? in.text(2) : "")); }

void compile_regex(Operation& operation, std::string_view constant, TypeKind /*first_kind*/) {
  const auto regex = std::make_shared<const RE2>(constant, RE2::Quiet);
  if (!regex->ok()) throw std::invalid_argument("this is no regular expression: " + regex->error());
  operation.prepared = regex;
}

Value match_regex(const Operands& in) { return Value(RE2::PartialMatch(in.text(0), in.prepared<RE2>())); }

Value extract_regex(const Operands& in) {
  const RE2& regex = in.prepared<RE2>();
  std::array<re2::StringPiece, 32> groups;
  const std::int64_t group = in.size() > 2 ? in.integer(2) : std::min(regex.NumberOfCapturingGroups(), 1);
  if (group < 0 || group > regex.NumberOfCapturingGroups() || group >= std::ssize(groups)) {
    return in.fault("the regular expression has no such group");
  }
  if (!regex.Match(in.text(0), 0, in.text(0).size(), RE2::UNANCHORED, groups.data(), static_cast<int>(group) + 1)) {
    return {};
  }
  return part_of_text({groups[group].data(), groups[group].size()});
}

Value replace_regex(const Operands& in) {
  const RE2& regex = in.prepared<RE2>();
  thread_local std::string text;
  if (!regex.CheckRewriteString(in.text(2), &text)) {
    return in.fault(R"(in a replacement, \ must come before a group's number or another \)", in[2].cell);
  }
  text = in.text(0);
  return RE2::GlobalReplace(&text, regex, in.text(2)) == 0 ? in[0] : Value(in.arena().copy(text));
}

struct NumberPattern {
  std::string before;
  std::string after;
  std::size_t fewest_digits = 0;
  std::size_t group = 0;
  std::size_t fewest_places = 0;
  std::size_t most_places = 0;
};

void compile_number_pattern(Operation& operation, std::string_view constant, TypeKind /*first_kind*/) {
  static const RE2 form(R"(([^#0-9,.;%']*)([#,]*[0,]*)(?:\.(0*)(#*))?([^#0-9,.;%']*))");
  NumberPattern pattern;
  std::string whole;
  std::string needed;
  std::string optional;
  const bool fits = RE2::FullMatch(constant, form, &pattern.before, &whole, &needed, &optional, &pattern.after);
  pattern.fewest_places = needed.size();
  pattern.most_places = needed.size() + optional.size();
  if (!fits || whole.size() + pattern.most_places == 0 || whole.ends_with(',')) {
    throw std::invalid_argument("expected a pattern such as #,##0.00");
  }
  pattern.fewest_digits = std::max<std::size_t>(std::ranges::count(whole, '0'), needed.empty() ? 1 : 0);
  if (const std::size_t comma = whole.rfind(','); comma != std::string::npos) pattern.group = whole.size() - comma - 1;
  operation.prepared = std::make_shared<const NumberPattern>(std::move(pattern));
}

Value format_number(const Operands& in) {
  const auto& pattern = in.prepared<NumberPattern>();
  const Decimal& given = in.exact(0);
  const Decimal number = given.rounded(std::min(given.places(), static_cast<int>(pattern.most_places))).value_or(given);
  const std::string_view plain = number.write(in.arena()).text().substr(number.is_negative() ? 1 : 0);
  std::string_view whole = plain.substr(0, plain.find('.'));
  std::string_view fraction = plain.substr(std::min(whole.size() + 1, plain.size()));
  if (whole == "0") whole = {};
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  return assembled(in, [&](const auto& put) {
    put(number.is_negative() ? "-" : "");
    put(pattern.before);
    for (std::size_t left = std::max(whole.size(), pattern.fewest_digits); left > 0; --left) {
      put(left > whole.size() ? "0" : whole.substr(whole.size() - left, 1));
      if (pattern.group > 0 && left > 1 && (left - 1) % pattern.group == 0) put(",");
    }
    put(fraction.size() + pattern.fewest_places > 0 ? "." : "");
    put(fraction);
    for (std::size_t place = fraction.size(); place < pattern.fewest_places; ++place) put("0");
    put(pattern.after);
  });
}

}  // namespace

std::vector<Function> pattern_functions() {
  return {
      {"like", "tt?t", 'b', strict<match_like>},
      {"format_number", "nk", 't', strict<format_number>, 0, compile_number_pattern},
      {"regexp_like", "tk", 'b', strict<match_regex>, 0, compile_regex},
      {"regexp_extract", "tk?i", 't', strict<extract_regex>, 0, compile_regex},
      {"regexp_replace", "tkt", 't', strict<replace_regex>, 0, compile_regex},
  };
}

}  // namespace xmlmap

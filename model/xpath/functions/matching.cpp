// Functions that take a regular expression.

#include <fmt/core.h>

#include "model/xpath/functions/function.hpp"
#include "model/xpath/functions/regex.hpp"

namespace xmlmap::xpath {
namespace {

/// It lasts until another is asked for.
Regex& regex_of(const Call& call, std::size_t flags_index) {
  constexpr std::size_t most_regexes = 2'000;
  const std::string_view pattern = call.required_text(1);
  const std::string_view flags = flags_index < call.size() ? call.required_text(flags_index) : "";
  thread_local std::string key;
  key.assign(flags).append(1, '\0').append(pattern);
  auto& regexes = call.context.regexes;
  if (const auto known = regexes.find(key); known != regexes.end()) return *known->second;
  if (regexes.size() == most_regexes) regexes.clear();
  return *regexes.emplace(key, Regex::compile(pattern, flags)).first->second;
}

Regex& regex_that_takes_text(const Call& call, std::size_t flags_index) {
  Regex& regex = regex_of(call, flags_index);
  if (regex.matches_empty_text)
    call.fail("FORX0003", "got a pattern that matches the empty string", "write + for *, or leave out a ?");
  return regex;
}

Item matches_regex(const Call& call) {
  const std::string_view text = call.text(0);
  return Item::of_boolean(regex_of(call, 2).find(text, 0, {}));
}

void append_replacement(const Call& call, std::string_view replacement, std::span<const std::string_view> groups,
                        std::string& out) {
  const auto is_digit_at = [&](std::size_t at) {
    return at < replacement.size() && replacement[at] >= '0' && replacement[at] <= '9';
  };
  for (std::size_t at = 0; at < replacement.size(); ++at) {
    if (replacement[at] == '$' && is_digit_at(at + 1)) {
      std::size_t group = replacement[++at] - '0';
      while (is_digit_at(at + 1) && group * 10 + (replacement[at + 1] - '0') < groups.size())
        group = group * 10 + (replacement[++at] - '0');
      if (group < groups.size()) out += groups[group];
    } else if (replacement.substr(at, 2) == "\\\\" || replacement.substr(at, 2) == "\\$") {
      out += replacement[++at];
    } else if (replacement[at] == '$' || replacement[at] == '\\') {
      call.fail("FORX0004", fmt::format("got a lone {} in its replacement", replacement[at]),
                fmt::format("write \\{}", replacement[at]));
    } else {
      out += replacement[at];
    }
    TextStore::check_size(out.size());
  }
}

Item replace_matches(const Call& call) {
  const std::string_view text = call.text(0);
  const std::string_view replacement = call.required_text(2);
  Regex& regex = regex_that_takes_text(call, 3);
  std::vector<std::string_view> groups(replacement.find('$') == replacement.npos ? 1 : regex.group_count + 1);
  std::string out;
  append_replacement(call, replacement, groups, out);
  out.clear();
  std::size_t from = 0;
  for (; regex.find(text, from, groups) && !groups[0].empty(); from = groups[0].end() - text.begin()) {
    out.append(text.begin() + from, groups[0].begin());
    append_replacement(call, replacement, groups, out);
  }
  return from == 0 ? Item::of_text(text) : call.copy(out.append(text.substr(from)));
}

void tokenize(const Call& call, Sequence& out) {
  const std::string_view text = call.text(0);
  Regex& regex = regex_that_takes_text(call, 2);
  if (text.empty()) return;
  std::size_t from = 0;
  for (std::string_view match; regex.find(text, from, {&match, 1}) && !match.empty();
       from = match.end() - text.begin()) {
    append_within_limit(out, Item::of_text({text.begin() + from, match.begin()}));
  }
  out.push_back(Item::of_text(text.substr(from)));
}

}  // namespace

std::span<const Function> regex_functions() {
  static const Function all[] = {
      {"matches", 2, 3, Yield::booleans, matches_regex},
      {"replace", 3, 4, Yield::texts, replace_matches},
      {"tokenize", 2, 3, Yield::texts, tokenize},
  };
  return all;
}

}  // namespace xmlmap::xpath

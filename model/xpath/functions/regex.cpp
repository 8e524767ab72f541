#include "model/xpath/functions/regex.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unicode/uregex.h>
#include <unicode/utext.h>

#include <algorithm>
#include <vector>

#include "model/schema/types/pattern_syntax.hpp"
#include "model/support/shared_library.hpp"
#include "model/support/strings.hpp"
#include "model/xpath/error.hpp"
#include "model/xpath/limits.hpp"

namespace xmlmap::xpath {
namespace {

/// Spells a pattern in the syntax that RE2 and ICU have in common. The validator's parser reads the character classes.
class RegexTranslator {
 public:
  RegexTranslator(std::string_view pattern, std::string_view flags, bool spells_classes)
      : pattern_(pattern), rest_(pattern), flags_(flags), spells_classes_(spells_classes) {
    if (flags.find_first_not_of("smix") != std::string_view::npos) {
      throw XPathError("FORX0001", fmt::format("{} are no flags of a regular expression", in_quotes(flags)),
                       "use s, m, i or x");
    }
    if (has_flag('x')) rest_ = without_spaces_ = dropping_spaces(pattern);
    text = has_flag('i') ? "(?i)" : "";
    while (!rest_.empty()) translate_next();
    if (!open_groups_.empty()) fail("a ( is not closed");
  }

  std::string text;
  std::size_t groups = 0;
  bool has_back_reference = false;

 private:
  [[nodiscard]] bool has_flag(char flag) const { return flags_.find(flag) != std::string_view::npos; }

  [[noreturn]] void fail(std::string_view why) const {
    throw XPathError("FORX0002", fmt::format("in the pattern {}, {}", in_quotes(pattern_), why));
  }

  /// The size of the escape or the class in brackets that the text starts with, or else 1.
  static std::size_t unit_size(std::string_view rest) {
    std::size_t at = 0;
    int depth = 0;
    do {
      depth += rest[at] == '[' ? 1 : rest[at] == ']' ? -1 : 0;
      at += rest[at] == '\\' ? 2 : 1;
    } while (depth > 0 && at < rest.size());
    return std::min(at, rest.size());
  }

  static std::string dropping_spaces(std::string_view pattern) {
    std::string kept;
    bool is_escaped = false;
    for (std::size_t size = 0; !pattern.empty(); pattern.remove_prefix(size)) {
      size = pattern[0] == '[' && !is_escaped ? unit_size(pattern) : 1;
      if (static_cast<unsigned char>(pattern[0]) <= ' ') continue;
      is_escaped = !is_escaped && pattern[0] == '\\';
      kept += pattern.substr(0, size);
    }
    return kept;
  }

  bool take(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  void translate_next() {
    const bool follows_atom = std::exchange(follows_atom_, true);
    if (std::string_view("?*+{").find(rest_[0]) != std::string_view::npos) {
      if (!follows_atom) fail(fmt::format("a {0} is out of place; write \\{0} for that character", rest_[0]));
      translate_quantifier();
    } else if (take("(")) {
      const bool captures = !take("?:");
      open_groups_.push_back(captures ? ++groups : 0);
      if (open_groups_.size() > deepest_nesting) fail(fmt::format("groups nest more than {} deep", deepest_nesting));
      text += captures ? "(" : "(?:";
      follows_atom_ = false;
    } else if (take(")")) {
      if (open_groups_.empty()) fail("a ) closes nothing");
      open_groups_.pop_back();
      text += ')';
    } else if (take("|")) {
      text += '|';
      follows_atom_ = false;
    } else if (take("^")) {
      text += has_flag('m') ? "(?m:^)" : "(?:\\A)";
    } else if (take("$")) {
      text += has_flag('m') ? "(?m:$)" : "(?:\\z)";
    } else if (take(".")) {
      text += has_flag('s') ? "[\\x{0}-\\x{10ffff}]" : "[^\\n\\r]";
    } else if (rest_.size() > 1 && rest_[0] == '\\' && rest_[1] >= '1' && rest_[1] <= '9') {
      translate_back_reference();
    } else if (take("\\d")) {
      text += "\\p{Nd}";
    } else if (rest_[0] == '\\' || rest_[0] == '[' || rest_[0] == ']') {
      translate_class();
    } else {
      const std::string_view character = leading_character(rest_);
      text += fmt::format("\\x{{{:x}}}", std::uint32_t{code_point_of(character)});
      rest_.remove_prefix(character.size());
    }
  }

  void translate_quantifier() {
    if (take("{")) {
      const std::string_view counts = rest_.substr(0, rest_.find('}'));
      const std::size_t comma = counts.find(',');
      const auto least = whole_number<unsigned>(counts.substr(0, comma));
      const auto most =
          comma == counts.npos || comma + 1 == counts.size() ? least : whole_number<unsigned>(counts.substr(comma + 1));
      if (counts.size() == rest_.size() || !least || !most || *most < *least)
        fail(fmt::format("{{{}}} is no number of repeats", counts));
      text += counts.ends_with(',') ? fmt::format("{{{},}}", *least) : fmt::format("{{{},{}}}", *least, *most);
      rest_.remove_prefix(counts.size());
    } else {
      text += rest_[0];
    }
    rest_.remove_prefix(1);
    if (take("?")) text += '?';
    follows_atom_ = false;
  }

  void translate_back_reference() {
    rest_.remove_prefix(1);
    std::size_t group = 0;
    do {
      group = group * 10 + (rest_[0] - '0');
      rest_.remove_prefix(1);
    } while (!rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9' && group * 10 + (rest_[0] - '0') <= groups);
    if (group > groups || std::ranges::count(open_groups_, group) > 0)
      fail(fmt::format("no group {} has ended before \\{}", group, group));
    text += fmt::format("(?:\\{})", group);
    has_back_reference = true;
  }

  void translate_class() {
    const bool is_property = rest_.starts_with("\\p{") || rest_.starts_with("\\P{");
    const std::string_view unit =
        rest_.substr(0, is_property ? std::min(rest_.find('}'), rest_.size() - 1) + 1 : unit_size(rest_));
    rest_.remove_prefix(unit.size());
    try {
      const PatternNode parsed = parse_pattern(unit);
      if (spells_classes_) spell_class(parsed.parts.at(0).parts.at(0).characters, is_property);
    } catch (const WrongFacet& wrong) {
      throw XPathError("FORX0002", wrong.what());
    }
  }

  void spell_class(CharacterClass characters, bool keeps_case) {
    // Ignoring case widens what a class lists, and so narrows a negated one.
    const bool is_negated = characters.subtracted.empty() && std::exchange(characters.negated, false);
    std::string ranges;
    for (const auto [first, last] : characters.ranges()) {
      ranges += fmt::format("\\x{{{:x}}}-\\x{{{:x}}}", std::uint32_t{first}, std::uint32_t{last});
    }
    text += fmt::format("(?{}:[{}{}])", keeps_case ? "-i" : "", is_negated != ranges.empty() ? "^" : "",
                        ranges.empty() ? "\\x{0}-\\x{10ffff}" : ranges);
  }

  std::string_view pattern_;
  std::string_view rest_;
  std::string_view flags_;
  bool spells_classes_;
  std::string without_spaces_;
  std::vector<std::size_t> open_groups_;
  bool follows_atom_ = false;
};

class LinearRegex final : public Regex {
 public:
  explicit LinearRegex(const std::string& translation) : compiled_(translation, RE2::Quiet) {}

  [[nodiscard]] bool is_compiled() const { return compiled_.ok(); }

  bool find(std::string_view text, std::size_t from, std::span<std::string_view> groups) override {
    pieces_.resize(groups.size());
    if (!compiled_.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, pieces_.data(),
                         static_cast<int>(groups.size()))) {
      return false;
    }
    std::ranges::transform(pieces_, groups.begin(),
                           [](re2::StringPiece piece) { return std::string_view(piece.data(), piece.size()); });
    return true;
  }

 private:
  RE2 compiled_;
  std::vector<re2::StringPiece> pieces_;
};

struct IcuRegexes : SharedLibrary {
  IcuRegexes() : SharedLibrary("libicui18n.so." U_ICU_VERSION_SHORT, "libicu" U_ICU_VERSION_SHORT) {}
  XMLMAP_IMPORT(uregex_openC);
  XMLMAP_IMPORT(uregex_close);
  XMLMAP_IMPORT(uregex_setTimeLimit);
  XMLMAP_IMPORT(uregex_setUText);
  XMLMAP_IMPORT(uregex_find64);
  XMLMAP_IMPORT(uregex_start64);
  XMLMAP_IMPORT(uregex_end64);
  XMLMAP_IMPORT(utext_openUTF8);
  XMLMAP_IMPORT(utext_close);
};

class BacktrackingRegex final : public Regex {
 public:
  BacktrackingRegex(const std::string& translation, std::string_view pattern) : pattern_(in_quotes(pattern)) {
    // In ICU's own units of work, each about a millisecond.
    constexpr int most_work = 2'000;
    UErrorCode status = U_ZERO_ERROR;
    compiled_.reset(icu_.uregex_openC(translation.c_str(), UREGEX_UNIX_LINES, nullptr, &status));
    icu_.uregex_setTimeLimit(compiled_.get(), most_work, &status);
    if (U_FAILURE(status) != 0)
      throw XPathError("XPDY0130", fmt::format("the pattern {} is too large", pattern_),
                       "use + or * for its large counts");
  }

  bool find(std::string_view text, std::size_t from, std::span<std::string_view> groups) override {
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<UText, decltype(&::utext_close)> input(
        icu_.utext_openUTF8(nullptr, text.data(), std::ssize(text), &status), icu_.utext_close);
    icu_.uregex_setUText(compiled_.get(), input.get(), &status);
    const bool is_found = icu_.uregex_find64(compiled_.get(), static_cast<std::int64_t>(from), &status) != 0;
    if (U_FAILURE(status) != 0) {
      throw XPathError("XPDY0130", fmt::format("the pattern {} takes too long on {}", pattern_, in_quotes(text)),
                       "do without its back-references");
    }
    for (int group = 0; is_found && group < std::ssize(groups); ++group) {
      const std::int64_t start = icu_.uregex_start64(compiled_.get(), group, &status);
      groups[group] = start < 0 ? "" : text.substr(start, icu_.uregex_end64(compiled_.get(), group, &status) - start);
    }
    return is_found;
  }

 private:
  const IcuRegexes& icu_ = loaded<IcuRegexes>();
  std::string pattern_;
  std::unique_ptr<URegularExpression, decltype(&::uregex_close)> compiled_{nullptr, icu_.uregex_close};
};

}  // namespace

void Regex::check(std::string_view pattern, std::string_view flags) {
  const RegexTranslator translator(pattern, flags, false);
}

std::unique_ptr<Regex> Regex::compile(std::string_view pattern, std::string_view flags) {
  const RegexTranslator translation(pattern, flags, true);
  std::unique_ptr<Regex> regex;
  if (!translation.has_back_reference) {
    if (auto linear = std::make_unique<LinearRegex>(translation.text); linear->is_compiled()) regex = std::move(linear);
  }
  if (!regex) regex = std::make_unique<BacktrackingRegex>(translation.text, pattern);
  regex->group_count = translation.groups;
  regex->matches_empty_text = regex->find("", 0, {});
  return regex;
}

}  // namespace xmlmap::xpath

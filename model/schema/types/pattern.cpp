#include "model/schema/types/pattern.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "model/error.hpp"

namespace xmlmap {
namespace {

constexpr double most_pattern_positions = 200'000;

/// How many characters the pattern has once its counted repeats are spelt out.
double positions_in(const PatternNode& node) {
  double inside = node.kind == PatternNode::Kind::character ? 1 : 0;
  for (const PatternNode& part : node.parts) inside += positions_in(part);
  const std::size_t copies = node.max == PatternNode::unbounded ? std::max<std::size_t>(node.min, 1) : node.max;
  return std::max(inside, 1.0) * static_cast<double>(copies);
}

std::size_t depth_of_repeated_groups(const PatternNode& node) {
  std::size_t depth = 0;
  for (const PatternNode& part : node.parts) depth = std::max(depth, depth_of_repeated_groups(part));
  return depth + (node.kind != PatternNode::Kind::character && node.max > 1 ? 1 : 0);
}

// Each of these returns where its match ends, or null.

const char* take_group(const PatternNode& group, const char* at, const char* end);

[[gnu::noinline]] const char* take_wide_characters(const PatternNode& node, std::size_t count, const char* at,
                                                   const char* end) {
  for (; at < end && count < node.max; ++count) {
    const std::string_view character = leading_character({at, end});
    if (!node.characters.holds(code_point_of(character))) break;
    at += character.size();
  }
  return count >= node.min ? at : nullptr;
}

[[gnu::always_inline]] inline const char* take_characters(const PatternNode& node, const char* from, const char* end) {
  const char* const last = from + std::min<std::size_t>(node.max, end - from);
  const char* at = from;
  while (at < last && node.takes_byte[static_cast<unsigned char>(*at)]) ++at;
  const std::size_t count = at - from;
  if (at < last && (*at & 0x80) != 0) return take_wide_characters(node, count, at, end);
  return count >= node.min ? at : nullptr;
}

[[gnu::always_inline]] inline const char* take_sequence(const PatternNode& sequence, const char* at, const char* end) {
  for (const PatternNode& part : sequence.parts) {
    at = part.kind == PatternNode::Kind::character ? take_characters(part, at, end) : take_group(part, at, end);
    if (at == nullptr) break;
  }
  return at;
}

const char* take_group(const PatternNode& group, const char* at, const char* end) {
  for (std::size_t count = 0; count < group.max; ++count) {
    const char* longest = nullptr;
    for (const PatternNode& branch : group.parts) {
      const char* const reached = take_sequence(branch, at, end);
      if (reached != nullptr && (longest == nullptr || reached > longest)) longest = reached;
    }
    if (longest == nullptr) return count >= group.min ? at : nullptr;
    if (longest == at) break;
    at = longest;
  }
  return at;
}

/// A part of a pattern in RE2's syntax.
struct Translation {
  std::string text;
  std::size_t repeats = 1;  ///< the largest product of nested counts, which RE2 limits
};

Translation repeated(const Translation& once, std::size_t min, std::size_t max) {
  constexpr std::size_t most_repeats_in_re2 = 1000;
  const std::size_t most = most_repeats_in_re2 / once.repeats;
  Translation all;
  const auto add_runs = [&](std::size_t total, std::string_view least) {
    for (std::size_t count = 0; total > 0; total -= count) {
      count = std::min(total, most);
      all.text += fmt::format("{}{{{}{}}}", once.text, least, count);
      all.repeats = std::max(all.repeats, once.repeats * count);
    }
  };
  add_runs(min, "");
  if (max != PatternNode::unbounded) add_runs(max - min, "0,");
  if (max == PatternNode::unbounded) all.text += once.text + '*';
  all.repeats = std::max(all.repeats, once.repeats);
  return all;
}

Translation translate(const PatternNode& node) {
  Translation once;
  if (node.kind == PatternNode::Kind::character) {
    for (const auto [first, last] : node.characters.ranges()) {
      once.text += fmt::format("\\x{{{:x}}}-\\x{{{:x}}}", std::uint32_t{first}, std::uint32_t{last});
    }
    once.text = once.text.empty() ? "[^\\x00-\\x{10ffff}]" : '[' + once.text + ']';
  } else {
    for (const PatternNode& part : node.parts) {
      const Translation inner = translate(part);
      if (node.kind == PatternNode::Kind::choice && &part != node.parts.data()) once.text += '|';
      once.text += inner.text;
      once.repeats = std::max(once.repeats, inner.repeats);
    }
    once.text = "(?:" + once.text + ')';
  }
  return node.min == 1 && node.max == 1 ? once : repeated(once, node.min, node.max);
}

}  // namespace

Pattern::Pattern(std::span<const std::string> alternatives) {
  for (const std::string& alternative : alternatives) {
    text_ += (&alternative == alternatives.data() ? "" : "|") + alternative;
    std::ranges::move(parse_pattern(alternative).parts, std::back_inserter(root_.parts));
  }
  if (positions_in(root_) > most_pattern_positions) {
    throw WrongFacet(fmt::format("with its repeats spelt out, the pattern {} has more than {:.0f} characters",
                                 in_quotes(text_), most_pattern_positions));
  }
  // Each repeated group may read the rest of the text again for each of its rounds.
  constexpr std::size_t longest_by_depth[] = {PatternNode::unbounded, 256, 32, 0};
  longest_greedy_ = longest_by_depth[std::min<std::size_t>(depth_of_repeated_groups(root_), 3)];
}

Pattern::~Pattern() = default;

bool Pattern::matches_greedily(std::string_view text) const {
  const char* const begin = text.empty() ? "" : text.data();
  const char* const end = begin + text.size();
  for (const PatternNode& branch : root_.parts) {
    if (take_sequence(branch, begin, end) == end) return true;
  }
  return false;
}

bool Pattern::matches_exactly(std::string_view text) const {
  std::call_once(compiling_, [this] {
    RE2::Options options;
    options.set_log_errors(false);
    options.set_max_mem(std::int64_t{256} << 20);
    compiled_ = std::make_unique<RE2>(translate(root_).text, options);
  });
  if (!compiled_->ok()) {
    throw Error(ErrorCode::mapping, {}, fmt::format("the schema's pattern {} is too large to check", in_quotes(text_)),
                "in a copy of the schema, use + or * with xs:maxLength in place of its large counts");
  }
  return RE2::FullMatch(re2::StringPiece(text.data(), text.size()), *compiled_);
}

}  // namespace xmlmap

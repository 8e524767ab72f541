#include "io/xml/repair/repairs.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap {
namespace {

struct RepairWords {
  std::string_view name;
  std::string_view deed;  ///< {} is the count with the noun
  std::string_view noun;
};

RepairWords words_for(RepairKind kind) {
  switch (kind) {
    case RepairKind::leading_blanks:
      return {"leading_blanks", "passed over the blanks before {}", "declaration"};
    case RepairKind::encoding:
      return {"encoding", "read {} in the encoding that the first bytes show, not the declared one", "document"};
    case RepairKind::surrogate_pair:
      return {"surrogate_pair", "joined {}", "surrogate pair"};
    case RepairKind::html_entity:
      return {"html_entity", "read {} as in HTML", "named character"};
    case RepairKind::following_document:
      return {"following_document", "read {} after the first in a file", "document"};
    case RepairKind::forbidden_character:
      return {"forbidden_character", "dropped {} that XML forbids", "character"};
    case RepairKind::bare_ampersand:
      return {"bare_ampersand", "took {} as text", "bare ampersand"};
    case RepairKind::undeclared_prefix:
      return {"undeclared_prefix", "accepted an undeclared prefix in {}", "tag"};
    case RepairKind::broken_doctype:
      return {"broken_doctype", "passed over {}", "broken DOCTYPE"};
    case RepairKind::outer_text:
      break;
  }
  return {"outer_text", "passed over {} outside the root", "text"};
}

}  // namespace

std::string RepairPolicy::hint(Repair needed, std::string_view by_hand) const {
  if (!is_choice) return std::string(by_hand);
  return fmt::format("{0}{1}use --repair {2} (in a mapping, repair: {2})", by_hand, by_hand.empty() ? "" : ", or ",
                     needed == Repair::safe ? "safe" : "all");
}

std::string_view RepairCount::name() const { return words_for(kind).name; }

std::string RepairCount::note() const {
  const RepairWords words = words_for(kind);
  return fmt::format("repair: {}, {}at {}", fmt::format(fmt::runtime(words.deed), counted(count, words.noun)),
                     count > 1 ? "first " : "", first.text());
}

RepairCount& Repairs::count_of(RepairKind kind) {
  const auto place = std::ranges::lower_bound(counts_, kind, {}, &RepairCount::kind);
  return place != counts_.end() && place->kind == kind ? *place : *counts_.insert(place, {.kind = kind});
}

void Repairs::add(RepairKind kind, std::uint64_t line, std::uint64_t count) {
  RepairCount& known = count_of(kind);
  if (known.count == 0 || line < known.first.line) known.first.line = line;
  known.count += count;
}

void Repairs::add(const Repairs& more) {
  for (const RepairCount& other : more.counts_) add(other.kind, other.first.line, other.count);
}

void Repairs::append(const Repairs& later, const std::string& source) {
  for (const RepairCount& other : later.counts_) {
    append(other.kind, other.first.source.empty() ? source : other.first.source, other.first.line, other.count);
  }
}

void Repairs::append(RepairKind kind, const std::string& source, std::uint64_t line, std::uint64_t count) {
  RepairCount& known = count_of(kind);
  if (known.count == 0) known.first = {source, line};
  known.count += count;
}

bool Repairs::keep_offsets() const {
  return std::ranges::all_of(counts_, [](const RepairCount& made) {
    return made.kind == RepairKind::surrogate_pair || made.kind == RepairKind::html_entity ||
           made.kind == RepairKind::bare_ampersand || made.kind == RepairKind::undeclared_prefix ||
           made.kind == RepairKind::encoding;
  });
}

}  // namespace xmlmap

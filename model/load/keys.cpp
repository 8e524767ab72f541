#include "model/load/keys.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

const Key* find_key(Section section, std::string_view name) {
  const auto keys = all_keys();
  const auto found =
      std::ranges::find_if(keys, [&](const Key& key) { return key.section == section && key.name == name; });
  return found == keys.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_unknown_key(Section section, const YamlEntry& entry) {
  std::vector<std::string> names;
  for (const Key& key : all_keys()) {
    if (key.section == section) names.emplace_back(key.name);
  }
  std::string hint = suggestion(entry.key, names);
  if (section == Section::table && find_key(Section::row_work, entry.key)) hint = "put it under flatten: or build:";
  if (entry.key.find(':') != std::string::npos) hint = "put a space after the colon";
  fail_at(entry.place,
          fmt::format("unknown {} {}", section == Section::directive ? "directive" : "key", in_quotes(entry.key)),
          hint);
}

std::string shown(const Yaml& value) {
  if (value.is_scalar()) return in_quotes(value.text);
  return value.is_map() ? "a map" : value.kind == Yaml::Kind::list ? "a list" : "nothing";
}

[[noreturn]] void refuse_value(const std::string& key, const Yaml& value, std::string_view wanted,
                               std::string hint = {}) {
  fail_at(value.place, fmt::format("{} needs {}, found {}", key, wanted, shown(value)), std::move(hint));
}

void check_word(const YamlEntry& entry, const std::vector<std::string>& words) {
  if (entry.value.is_scalar() && std::ranges::count(words, lower_case(entry.value.text)) == 1) return;
  fail_at(entry.value.place, fmt::format("{} cannot be {}", entry.key, shown(entry.value)),
          suggestion(entry.value.text, words));
}

void check_kind(const Key& key, const YamlEntry& entry) {
  const Yaml& value = entry.value;
  const bool is_list = value.kind == Yaml::Kind::list;
  switch (key.kind) {
    case Key::Kind::flag:
      return check_word(entry, {"true", "false"});
    case Key::Kind::word:
      return check_word(entry, key.choices());
    case Key::Kind::number:
      if (!value.is_scalar() || !whole_number<std::size_t>(value.text))
        refuse_value(entry.key, value, "a whole number");
      return;
    case Key::Kind::texts:
      for (const Yaml& item : is_list ? std::span(value.items) : std::span(&value, 1)) {
        if (!item.is_scalar()) refuse_value(entry.key, item, "a text or a list of texts");
      }
      return;
    case Key::Kind::text:
      static_cast<void>(scalar_of(entry, "a text"));
      return;
    case Key::Kind::map:
      if (!value.is_map() && value.kind != Yaml::Kind::nothing) {
        refuse_value(entry.key, value, "a map of keys and values");
      }
      return;
    case Key::Kind::entries:
      if (!is_list && !value.is_map()) {
        refuse_value(entry.key, value, "a list", "write it as [a, b], or with a - on each line");
      }
      return;
    case Key::Kind::any:
      return;
  }
}

}  // namespace

std::vector<std::string> Key::choices() const {
  std::istringstream list{std::string(words)};
  return {std::istream_iterator<std::string>(list), {}};
}

Keys::Keys(Section section, const Yaml& map) : section_(section), place_(map.place) {
  if (!map.is_map() && map.kind != Yaml::Kind::nothing) {
    fail_at(map.place, "expected a map of keys and values, found " + shown(map));
  }
  for (const YamlEntry& entry : map.entries) add(entry);
}

void Keys::add(const YamlEntry& entry) {
  const Key* key = find_key(section_, entry.key);
  if (key == nullptr) refuse_unknown_key(section_, entry);
  if (const YamlEntry* earlier = this->entry(entry.key)) {
    fail_at(entry.place, fmt::format("this node has a {} on line {} already", entry.key, earlier->place.line),
            "paths that share steps are one branch; tell two elements apart as name[1] and name[2]");
  }
  check_kind(*key, entry);
  entries_.push_back(&entry);
}

const YamlEntry* Keys::entry(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &YamlEntry::key);
  return found == entries_.end() ? nullptr : *found;
}

const Yaml* Keys::find(std::string_view name) const {
  const YamlEntry* found = entry(name);
  return found ? &found->value : nullptr;
}

const Yaml& Keys::required(std::string_view name) const {
  if (const Yaml* value = find(name)) return *value;
  fail_at(place_, fmt::format("the key {} is missing", name),
          fmt::format("{}: {}", name, find_key(section_, name)->description));
}

const Place& Keys::place(std::string_view name) const {
  const YamlEntry* found = entry(name);
  return found ? found->place : place_;
}

std::optional<std::string> Keys::text(std::string_view name) const {
  const Yaml* value = find(name);
  return value ? std::optional(value->text) : std::nullopt;
}

std::optional<bool> Keys::flag(std::string_view name) const {
  const Yaml* value = find(name);
  return value ? std::optional(lower_case(value->text) == "true") : std::nullopt;
}

std::optional<std::size_t> Keys::number(std::string_view name) const {
  const Yaml* value = find(name);
  return value ? whole_number<std::size_t>(value->text) : std::nullopt;
}

std::span<const Yaml> Keys::items(std::string_view name) const {
  const Yaml* value = find(name);
  if (value == nullptr) return {};
  return value->kind == Yaml::Kind::list ? std::span(value->items) : std::span(value, 1);
}

std::size_t Keys::word_index(std::string_view name) const {
  const std::vector<std::string> words = find_key(section_, name)->choices();
  return std::ranges::find(words, lower_case(required(name).text)) - words.begin();
}

const std::string& scalar_of(const YamlEntry& entry, std::string_view what) {
  if (entry.value.is_scalar()) return entry.value.text;
  refuse_value(entry.key, entry.value, what,
               entry.value.kind == Yaml::Kind::nothing
                   ? "an empty text is \"\", and one that holds a comma or starts with # goes in quotes"
                   : "put a text that starts with a bracket or brace in quotes");
}

void check_name(std::string_view name, std::string_view what, const Place& place) {
  static const RE2 allowed(R"((?:\w|[^\x00-\x7F\pZ\pC])+)");
  if (RE2::FullMatch(name, allowed)) return;
  fail_at(place, fmt::format("{} is no {} name", in_quotes(name), what),
          what == "column" ? "use letters, digits and _; for any other heading, list the table's columns with "
                             "{name: HEADING, from: NAME}"
                           : "use letters, digits and _");
}

Type parse_type(std::string_view text, const Place& place) {
  std::string name = lower_case(text);
  std::erase(name, ' ');
  if (const std::optional<Type> type = Type::from_name(name)) return *type;
  fail_at(place, "unknown type " + in_quotes(text), type_hint(name));
}

TypedName parse_typed_name(std::string_view text, const Place& place) {
  const std::size_t space = text.find_first_of(" \t");
  TypedName typed{std::string(text.substr(0, space))};
  check_name(typed.name, "column", place);
  if (typed.name == "_") fail_at(place, "_ stands for a field to skip, so it cannot name a column");
  const std::size_t type_at = text.find_first_not_of(" \t", space);
  if (type_at != std::string_view::npos) typed.type = parse_type(text.substr(type_at), place);
  return typed;
}

}  // namespace xmlmap

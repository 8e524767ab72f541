#include "mapper/matching/report/left_behind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "mapper/matching/report/unmatched.hpp"

namespace xmlmap::flattening {
namespace {

constexpr std::string_view ellipsis = "…";

/// Words one entry of the log.
class LossReport {
 public:
  LossReport(const Plan& plan, States& states, std::string_view key)
      : mapping_(plan.mapping()), default_uri_(plan.default_namespace()), key_(LossKey::unpack(key)) {
    if (!key_.is_cut) trail_ = states_along(key_, states);
  }

  [[nodiscard]] Summary::LeftBehind entry(const LossLog::Entry& logged) const {
    Summary::LeftBehind entry{.path = path_from(0), .count = logged.count, .first = logged.first};
    if (key_.is_cut) {
      entry.path.insert(0, std::string(ellipsis) + '/');
      entry.hint = "map it, or add `$ignore: true` to a key around it";
    } else if (key_.loss == Loss::other_value) {
      explain_constant(entry);
    } else if (key_.loss != Loss::whole || (!explain_predicate(entry) && !explain_namespace(entry))) {
      explain_missing_key(entry);
    }
    return entry;
  }

 private:
  /// With the prefix that the mapping has for its namespace. Nothing if the mapping could not match it by any.
  [[nodiscard]] std::optional<std::string> spelling(const LossKey::Name& name) const {
    std::string local(name.qualified);
    const bool is_plain = name.is_attribute ? name.uri.empty()
                          : default_uri_    ? name.uri == *default_uri_
                                            : name.uri.empty() || name.uri == key_.names.front().uri;
    if (is_plain || mapping_.namespaces.ignore) return local;
    for (const Namespaces::Binding& binding : mapping_.namespaces.bindings) {
      if (binding.uri == name.uri && !binding.prefix.empty()) return binding.prefix + ':' + local;
    }
    if (name.uri == xml_namespace) return "xml:" + local;
    return name.uri == xsi_namespace ? std::optional("xsi:" + local) : std::nullopt;
  }

  [[nodiscard]] std::string path_from(std::size_t first, std::string_view unknown_prefix = "") const {
    std::string path;
    for (const LossKey::Name& name : std::span(key_.names).subspan(first)) {
      path.append(name.is_attribute ? "/@" : "/");
      path += spelling(name).value_or(fmt::format("{}{}", unknown_prefix, name.qualified));
    }
    if (key_.loss == Loss::text) path += "/text()";
    return path.erase(0, 1);
  }

  [[nodiscard]] static const Node* first_key(const State& state) {
    for (const Edge& edge : state.edges) {
      if (edge.to->source != nullptr) return edge.to->source;
    }
    return nullptr;
  }

  /// A loop that takes every element at this path.
  [[nodiscard]] static const Scope* sure_loop(const State& state) {
    for (const Edge& edge : state.edges) {
      const RowLevel* const level = edge.to->opens;
      if (level != nullptr && level->is_loop() && edge.to->family == 0) return level->scope;
    }
    return nullptr;
  }

  void explain_constant(Summary::LeftBehind& entry) const {
    const std::vector<Edge>& edges = trail_.back()->edges;
    const auto edge =
        std::ranges::find_if(edges, [](const Edge& one) { return one.to->shape->fixed_value != nullptr; });
    if (edge == edges.end()) return explain_missing_key(entry);
    entry.remark = "not the constant " + in_quotes(*edge->to->shape->fixed_value);
    entry.hint =
        fmt::format("at {}, replace $value with a $column, or add `$ignore: true`", edge->to->source->place.text());
  }

  bool explain_predicate(Summary::LeftBehind& entry) const {
    const Node* const key = first_key(*trail_.back());
    if (key == nullptr || key->step.predicates().empty()) return false;
    entry.remark = "no key's predicate holds";
    entry.hint = fmt::format("beside the key at {}, add one with another predicate, or `{}: {{$ignore: true}}`",
                             key->place.text(), path_from(key_.names.size() - 1));
    return true;
  }

  bool explain_namespace(Summary::LeftBehind& entry) const {
    const LossKey::Name& name = key_.names.back();
    const std::string uri(name.uri);
    const NameTest* const namesake = trail_.back()->namesake;
    if (namesake == nullptr && spelling(name)) return false;
    entry.remark = uri.empty() ? "in no namespace" : "in the namespace " + uri;
    if (namesake == nullptr && !uri.empty()) return false;
    entry.hint = namespace_cure(
        mapping_, namesake != nullptr ? *namesake : NameTest{.local = std::string(name.qualified), .uri = default_uri_},
        uri);
    return true;
  }

  void explain_missing_key(Summary::LeftBehind& entry) const {
    std::size_t depth = key_.names.size() - (key_.loss == Loss::text ? 0 : 1);
    while (depth > 0 && sure_loop(*trail_[depth]) == nullptr) --depth;
    const std::string path = path_from(depth, "x:");
    std::string steps =
        fmt::format("add `{}: {{$ignore: true}}` {}", path.starts_with('@') ? '"' + path + '"' : path,
                    depth == 0 ? "under `tree`" : "beside `$loop: " + sure_loop(*trail_[depth])->name + '`');
    const auto unbound = std::find_if(key_.names.begin() + depth, key_.names.end(),
                                      [&](const LossKey::Name& name) { return !spelling(name); });
    if (unbound != key_.names.end()) steps += fmt::format(", and `x: \"{}\"` under `namespaces`", unbound->uri);
    entry.hint = fmt::format("`xmlmap infer SAMPLE --extend {}` maps it; to leave it, {}", mapping_.source, steps);
  }

  const Mapping& mapping_;
  std::optional<std::string> default_uri_;
  LossKey key_;
  std::vector<const State*> trail_;
};

}  // namespace

std::vector<const State*> states_along(const LossKey& key, States& states) {
  std::vector<const State*> trail = {&states.of_document()};
  for (const LossKey::Name& name : key.names) {
    Tag tag;
    tag.qualified = name.qualified;
    tag.local = name.qualified.substr(name.qualified.find(':') + 1);
    tag.uri = name.uri;
    trail.push_back(name.is_attribute ? &states.of_attribute(tag, *trail.back())
                                      : &states.of_element(tag, *trail.back()));
  }
  return trail;
}

std::vector<Summary::LeftBehind> report_left_behind(const Plan& plan, const LossLog& log) {
  States states(plan, /*allow_shortcuts=*/false);
  std::vector<Summary::LeftBehind> entries;
  for (const auto& [key, logged] : log.entries()) entries.push_back(LossReport(plan, states, key).entry(logged));
  std::ranges::stable_sort(entries, [](const Summary::LeftBehind& a, const Summary::LeftBehind& b) {
    return std::tie(b.count, a.path) < std::tie(a.count, b.path);
  });
  if (log.unlisted() > 0) {
    entries.push_back({.path = std::string(ellipsis),
                       .count = log.unlisted(),
                       .remark = fmt::format("at paths beyond the {} that are listed", LossLog::most_keys),
                       .hint = "where the names are data, map them with \"*\" and $name"});
  }
  return entries;
}

Misfit refusal_of(const std::string& key) {
  LossKey lost = LossKey::unpack(key);
  std::string attribute;
  if (!lost.names.empty() && lost.names.back().is_attribute) {
    attribute = fmt::format("the attribute {} of ", lost.names.back().qualified);
    lost.names.pop_back();
  }
  const std::string what =
      fmt::format("{}<{}>", attribute, lost.names.empty() ? ellipsis : lost.names.back().qualified);
  switch (lost.loss) {
    case Loss::other_value:
      return {.reason = what + " is not the mapping's constant",
              .hint = "replace its $value with a $column, or add $ignore: true"};
    case Loss::text:
    case Loss::whole:
      break;
  }
  return {.reason = fmt::format("{}{} is not in the mapping", lost.loss == Loss::text ? "the text of " : "", what),
          .hint = "add it, as xmlmap infer --extend does, or mark it with $ignore: true"};
}

}  // namespace xmlmap::flattening

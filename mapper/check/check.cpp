#include "mapper/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/build.hpp"
#include "mapper/check/outline.hpp"
#include "mapper/flatten.hpp"
#include "mapper/rows/lookup.hpp"

namespace xmlmap {
namespace {

Outline outline_parameters(const Mapping& mapping) {
  Outline outline;
  for (const auto& [name, value] : mapping.parameters) {
    if (name != "now") outline.push_back({name, value ? in_quotes(*value) : fmt::format("needs --set {}=VALUE", name)});
  }
  return outline;
}

/// Calls `visit` with each join and what the expressions use of it.
template <class Visit>
void visit_joins(const Mapping& mapping, const Visit& visit) {
  for (const Table& table : mapping.tables) {
    for (const RowWork* work : {&table.flatten, &table.build}) {
      for (std::size_t i = 0; i < work->joins.size(); ++i) visit(work->joins[i], work->program->joins[i]);
    }
  }
}

/// What grows with the number of distinct keys, in either direction.
void outline_held_groups(const Mapping& mapping, Outline& outline) {
  const auto add = [&](const std::string& line) {
    if (std::ranges::count(outline, std::vector{line}) == 0) outline.push_back({line});
  };
  const auto one = [&](ScopeId id) {
    const Scope& scope = mapping.scopes[id];
    return id == document_scope ? "document" : (scope.kind == Scope::Kind::loop ? "row of " : "") + scope.name;
  };
  for (const Direction direction : {Direction::flatten, Direction::build}) {
    for (ScopeId scope = 0; scope < mapping.scopes.size(); ++scope) {
      if (mapping.summary_of(scope, direction) == nullptr) continue;
      add(fmt::format("The summary {} holds its rows, for one {} at a time.", mapping.scopes[scope].name,
                      one(mapping.scopes[scope].parent)));
    }
  }
}

Outline outline_memory(const Mapping& mapping) {
  Outline outline;
  for (const std::string& held : held_in_memory(mapping)) outline.push_back({"Flatten holds " + held + '.'});
  visit_joins(mapping, [&](const Join& join, const Program::Join& use) {
    std::string columns;
    for (const auto& pair : join.by) add_part(columns, pair.first);
    for (const std::string& column : use.columns) {
      const auto is_it = [&](const auto& pair) { return pair.first == column; };
      if (std::ranges::none_of(join.by, is_it)) add_part(columns, column);
    }
    outline.push_back({fmt::format("The {} {} is held whole, with the columns {}.", join.rows ? "table" : "lookup",
                                   join.lookup, columns)});
  });
  outline_held_groups(mapping, outline);
  if (!mapping.rules.files.empty()) outline.push_back({"The rules hold one document in memory on each thread."});
  outline.push_back({outline.empty() ? "Everything streams, within --memory." : "The rest streams, within --memory."});
  return outline;
}

Outline outline_warnings(const Mapping& mapping) {
  Outline outline;
  for (const std::string& warning : mapping.warnings) outline.push_back({warning});
  std::vector<std::string> joined;
  visit_joins(mapping, [&](const Join& join, const Program::Join& use) {
    joined.push_back(join.lookup);
    try {
      check_lookup(mapping, join, use);
    } catch (const Error& error) {
      // The file may be made only just before a run.
      if (error.code() != ErrorCode::io) {
        throw Error(ErrorCode::mapping, join.place, error.place().text() + ": " + error.cause(), error.hint());
      }
      outline.push_back({fmt::format("{}: {}: {}", join.place.text(), error.place().text(), error.cause())});
    }
  });
  for (const Lookup& lookup : mapping.lookups) {
    if (std::ranges::count(joined, lookup.name) == 0) {
      outline.push_back({fmt::format("{}: no table joins the lookup {}", lookup.place.text(), lookup.name)});
    }
  }
  return outline;
}

}  // namespace

std::string check(const Mapping& mapping) {
  const std::optional<std::string> obstacle = why_not_buildable(mapping);
  std::string text =
      mapping.source + (obstacle ? " can flatten, but not build:\n  " + *obstacle + '\n' : " can flatten and build.\n");
  text += section("Tree", outline_tree(mapping));
  text += work_sections(mapping);
  text += section("Parameters", outline_parameters(mapping));
  text += section("Memory", outline_memory(mapping));
  return text + section("Warnings", outline_warnings(mapping));
}

}  // namespace xmlmap

#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "tests/support/building.hpp"

namespace xmlmap::test {

/// A seeded mapping of nested loops and groups, and rows for it in document order, as flatten would write them.
class RandomJob {
 public:
  struct Row {
    std::string table;
    std::string parent;  ///< the key of the loops around it
    std::string line;
  };

  RandomJob(unsigned seed, int outermost_rows) : random_(seed) {
    const std::vector<std::string> spellings = {"", ", prefixes: false",
                                                R"(, empty-elements: two-tags, newline: "\r\n")"};
    const Scope top = make_scope(0, {}, "");
    yaml = "namespaces: {default: 'urn:d', p: 'urn:p'}\ntree: {d: {" + top.yaml +
           "}}\nxml: {indent: " + std::to_string(pick(3)) + spellings[seed % spellings.size()] + "}\n";
    for (int count = 0; count < outermost_rows; ++count) add_rows(top, "", "");
  }

  [[nodiscard]] TableFiles tables(std::span<const Row> some) const {
    TableFiles files = headers_;
    for (const Row& row : some) files[row.table + ".csv"] += row.line;
    return files;
  }

  /// The rows in another order that keeps each parent's own rows in theirs.
  [[nodiscard]] std::vector<Row> shuffled() {
    std::map<std::string, std::vector<Row>> families;
    std::vector<std::string> turns;
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) families[turns.emplace_back(row->parent)].push_back(*row);
    std::ranges::shuffle(turns, random_);
    std::vector<Row> result;
    for (const std::string& parent : turns) {
      result.push_back(families[parent].back());
      families[parent].pop_back();
    }
    return result;
  }

  int pick(std::size_t choices) { return static_cast<int>(random_() % choices); }

  std::string yaml;
  std::vector<Row> rows;

 private:
  struct Scope {
    std::string name;
    bool is_group = false;
    int columns = 0;  ///< besides the one that tells its occurrences apart
    std::vector<Scope> children;
    std::string yaml;
  };

  std::string column_yaml(const std::string& name) {
    const std::vector<std::string> forms = {name + ": ",         "'@" + name + "': ",    "p:" + name + ": ",
                                            "w" + name + "/v: ", "w" + name + "/@p:v: ", "t[@k='" + name + "']: "};
    const std::string& form = forms[pick(forms.size())];
    const std::string key = form.starts_with("t[") ? '"' + form.substr(0, form.size() - 2) + "\": " : form;
    return key + (pick(5) == 0 && form.find('@') == std::string::npos ? "{$cdata: true, $column: " + name + "}" : name);
  }

  Scope make_scope(int depth, const std::string& keys, const std::string& carried) {
    Scope scope{"s" + std::to_string(scopes_++), depth > 0 && depth < 3 && pick(3) == 0, pick(3)};
    const int children = depth == 3 ? 0 : scope.is_group ? 1 + pick(2) : pick(3);
    std::string own = scope.name + "_id";
    std::vector<std::string> entries = {column_yaml(own)};
    for (int column = 0; column < scope.columns; ++column) {
      own += ',' + scope.name + "_c" + std::to_string(column);
      entries.push_back(column_yaml(own.substr(own.rfind(',') + 1)));
    }
    if (!scope.is_group) headers_[scope.name + ".csv"] = keys + carried + own + '\n';
    for (int child = 0; child < children; ++child) {
      const Scope& inner =
          scope.children.emplace_back(scope.is_group ? make_scope(depth + 1, keys, carried + own + ',')
                                                     : make_scope(depth + 1, keys + scope.name + "_id,", ""));
      // Columns stay in the order of the tables' headers.
      entries.insert(inner.is_group && scope.is_group ? entries.end() : entries.begin() + pick(entries.size() + 1),
                     inner.yaml);
      if (!inner.is_group && pick(4) == 0)
        entries.insert(entries.begin(), "n" + inner.name + ": {$count: " + inner.name + "}");
    }
    const std::string key = children > 0 || pick(2) == 0 ? ", $key: " + scope.name + "_id" : "";
    scope.yaml = (pick(2) == 0 ? "all" + scope.name + "/" : "") + scope.name + ": {" +
                 (scope.is_group ? "$group: true" : "$loop: " + scope.name + key);
    for (const std::string& entry : entries) scope.yaml += ", " + entry;
    scope.yaml += '}';
    return scope;
  }

  void add_rows(const Scope& scope, const std::string& keys, const std::string& carried) {
    static const std::vector<std::string> fields = {"",
                                                    "",
                                                    "\"\"",
                                                    "oak",
                                                    "Salt & Rye",
                                                    "<a>]]>",
                                                    "\"\"\"q\"\",'\"",
                                                    " né \t🌲",
                                                    "\"two\r\nlines\"",
                                                    std::string(200, 'x')};
    const std::string id = "k" + std::to_string(++occurrences_ * 7919 % 1000003);
    std::string own = id;
    for (int column = 0; column < scope.columns; ++column) own += ',' + fields[pick(fields.size())];
    if (!scope.is_group) rows.push_back({scope.name, keys, keys + carried + own + '\n'});
    for (const Scope& child : scope.children) {
      for (int count = pick(3) + (scope.is_group ? 1 : 0); count > 0; --count) {
        scope.is_group ? add_rows(child, keys, carried + own + ',') : add_rows(child, keys + id + ',', "");
      }
    }
  }

  std::mt19937 random_;
  int scopes_ = 0;
  std::size_t occurrences_ = 0;
  TableFiles headers_;
};

}  // namespace xmlmap::test

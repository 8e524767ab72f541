#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <functional>
#include <map>

#include "mapper/inference/design/outline.hpp"
#include "mapper/inference/design/words.hpp"

// A name is the last step of its path, and as few of the steps before it as set it apart.

namespace xmlmap::inference {
namespace {

// PostgreSQL keeps 63 bytes of a name, and parent_TABLE_row is one too. These leave room for a number.
constexpr std::size_t longest_column = 58;
constexpr std::size_t longest_table = 46;
constexpr std::size_t small_part = 6;
/// If all the columns of a part have names of several words and this length, they can do without the part's name.
constexpr std::size_t shortest_telling_name = 14;

using Path = std::vector<const Branch*>;

struct Wanted {
  std::string* name = nullptr;
  Path path;
  std::string ending;             ///< a last word that is no step
  std::size_t last = 1;           ///< how many steps at the end it has in any case
  std::string if_reserved;        ///< stands before a reserved word
  bool is_bookkeeping = false;    ///< a column such as `$file`, which holds no value of the document
  bool is_named_by_data = false;  ///< it needs no part's name in front, and may be a reserved word
  /// Set if a role lies on its path: that step, and the first of the names under it.
  const Branch* role = nullptr;
  const Wanted* first_in_role = nullptr;
};

/// True for an element with several parts in it and no value of its own, such as the one around a header and a body.
bool is_wrapper(const Branch& step) {
  return step.columns.empty() && step.children.size() > 1 && std::ranges::all_of(step.children, &Branch::has_elements);
}

/// The elements that have most of their columns in common with a sibling, as a buyer has with a seller.
std::set<const Branch*> find_roles(const std::vector<Wanted>& wanted) {
  // The holders of each way down to a column, by their parent and a hash of its words.
  std::map<std::pair<const Branch*, std::size_t>, std::vector<const Branch*>> holders;
  for (const Wanted& one : wanted) {
    std::size_t way = 0;
    for (std::size_t i = one.path.size(); i-- > 0 && !one.is_bookkeeping;) {
      if (one.path[i]->has_elements()) holders[{i > 0 ? one.path[i - 1] : nullptr, way}].push_back(one.path[i]);
      boost::hash_combine(way, one.path[i]->word);
    }
  }
  std::map<const Branch*, std::ptrdiff_t> shared_less_own;
  for (const auto& [way, steps] : holders) {
    for (const Branch* step : steps) shared_less_own[step] += steps.size() > 1 ? 2 : -1;
  }
  std::set<const Branch*> roles;
  for (const auto& [step, balance] : shared_less_own) {
    if (balance > 0 && !is_vague(step->word)) roles.insert(step);
  }
  return roles;
}

class Namer {
 public:
  enum class Of { tables, columns };
  Namer(Of of, std::vector<Wanted> wanted) : of_(of), wanted_(std::move(wanted)) {}

  void name(std::set<std::string> taken) {
    if (of_ == Of::columns) show_parts();
    if (of_ == Of::tables) set_root_apart();
    while (tell_apart(taken)) {
    }
    if (of_ == Of::tables) hide_needless_steps(taken);
    for (const Wanted& one : wanted_) {
      const std::string stem = spelt(one);
      std::size_t& number = numbers_.try_emplace(stem, 1).first->second;
      for (*one.name = stem; !taken.insert(*one.name).second;) *one.name = stem + '_' + std::to_string(++number);
    }
  }

 private:
  [[nodiscard]] std::string word_of(const Branch& step, bool is_last = false) const {
    const std::string& word = is_last || step.short_word.empty() ? step.word : step.short_word;
    if (!qualified_.contains(&step)) return word;
    return step.prefix.empty() ? word + "_attr" : snake_case(step.prefix) + '_' + word;
  }

  [[nodiscard]] std::string spelt(const Wanted& one) const {
    std::string name;
    for (std::size_t i = 0; i < one.path.size(); ++i) {
      const Branch* step = one.path[i];
      if (i + one.last >= one.path.size() || shown_.contains({owner(one, *step), step}))
        name = joined(name, word_of(*step, i + 1 == one.path.size() && one.ending.empty()));
    }
    if (!one.ending.empty()) name += (name.empty() ? "" : "_") + one.ending;
    if (!one.is_named_by_data && is_reserved(name)) {
      name = of_ == Of::tables         ? name + (name.ends_with('s') || is_reserved(name + 's') ? "_list" : "s")
             : one.if_reserved == name ? name + "_value"
                                       : one.if_reserved + '_' + name;
    }
    return abbreviated(name, of_ == Of::tables ? longest_table : longest_column);
  }

  /// In <orders><order/>… and <badges><row/>…, the plain name is for the rows, and not for the root's own table.
  void set_root_apart() {
    for (Wanted& root : wanted_) {
      if (root.path.size() > 1 || root.name != &root.path.front()->table) continue;
      const auto wants_its_name = [&](const Wanted& one) {
        const bool is_namesake = one.path.size() > 1 && one.path.back()->word == root.path.front()->word;
        return &one != &root && one.path.front() == root.path.front() && !is_namesake && spelt(one) == spelt(root);
      };
      if (std::ranges::any_of(wanted_, wants_its_name)) root.ending = "document";
    }
  }

  /// The columns of a part of a table, such as an address, all start with its name. Where a role lies on the way to
  /// them, such as buyer or seller, that name says most. Otherwise it is the outermost part.
  void show_parts() {
    const std::set<const Branch*> roles = find_roles(wanted_);
    find_parts();
    parts_.insert(roles.begin(), roles.end());
    std::set<const Branch*> chosen;
    std::set<const Branch*> needed = roles;
    std::map<const Branch*, const Wanted*> firsts;
    for (Wanted& one : wanted_) {
      if (one.is_named_by_data) continue;
      auto part = std::ranges::find_if(one.path, [&](const Branch* step) { return roles.contains(step); });
      if (part != one.path.end()) {
        one.role = *part;
        one.first_in_role = firsts.try_emplace(*part, &one).first->second;
      } else {
        part = std::ranges::find_if(one.path, [&](const Branch* step) { return parts_.contains(step); });
      }
      if (part == one.path.end()) continue;
      const std::string own = spelt(one);
      if (own.size() < shortest_telling_name || own.find('_') == std::string::npos || is_vague(own))
        needed.insert(*part);
      chosen.insert(*part);
    }
    for (const Branch* part : chosen) {
      if (needed.contains(part)) shown_.insert({nullptr, part});
    }
  }

  /// An element that holds most of the table is no part of it, nor is one that all values lie in.
  void find_parts() {
    std::map<const Branch*, std::size_t> columns;
    std::size_t values = 0;
    for (const Wanted& one : wanted_) {
      if (one.is_bookkeeping) continue;
      ++values;
      for (const Branch* step : one.path) ++columns[step];
    }
    for (const auto& [step, count] : columns) {
      if (count < values && (count <= small_part || (5 * count <= 2 * values && !is_wrapper(*step))))
        parts_.insert(step);
    }
  }

  /// The name for which it is decided whether to show `step`. Null if that is decided for all names under it at once.
  [[nodiscard]] const Wanted* owner(const Wanted& one, const Branch& step) const {
    const auto role = std::ranges::find(one.path, one.role);
    if (role != one.path.end() && std::find(one.path.begin(), role, &step) != role) return one.first_in_role;
    return parts_.contains(&step) && !one.is_named_by_data ? nullptr : &one;
  }

  /// Makes names that clash show more of their paths. Returns false if that changed nothing.
  bool tell_apart(const std::set<std::string>& taken) {
    std::map<std::string, std::vector<const Wanted*>> by_name;
    for (const Wanted& one : wanted_) by_name[spelt(one)].push_back(&one);
    const auto known = [&] { return shown_.size() + qualified_.size(); };
    const std::size_t before = known();
    const auto shown_before = shown_;
    for (const auto& [name, namesakes] : by_name) {
      const bool is_taken = taken.contains(name);
      if ((namesakes.size() > 1 || is_taken) && !show_difference(namesakes, is_taken, shown_before)) qualify(namesakes);
    }
    return known() > before;
  }

  /// Once an outer step had to be shown, one that was shown before it may no longer be needed.
  void hide_needless_steps(std::set<std::string> names) {
    for (const Wanted& one : wanted_) names.insert(spelt(one));
    for (const Wanted& one : wanted_) {
      const auto outermost = std::ranges::find_if(one.path, [&](const Branch* step) {
        return shown_.contains({&one, step});
      });
      // A name that leaves out a loop between would pass for a table of the outer one.
      if (one.path.end() - outermost < 2 ||
          std::any_of(outermost + 1, one.path.end() - 1, std::mem_fn(&Branch::is_loop)))
        continue;
      for (auto step = one.path.end(); --step != outermost;) {
        if (shown_.erase({&one, *step}) != 0 && !names.insert(spelt(one)).second) shown_.insert({&one, *step});
      }
    }
  }

  using Shown = std::set<std::pair<const Wanted*, const Branch*>>;

  /// Shows the nearest steps in which the paths differ. One that all of them share tells none apart.
  bool show_difference(const std::vector<const Wanted*>& namesakes, bool is_taken, const Shown& shown_before) {
    std::size_t longest = 0;
    for (const Wanted* one : namesakes) longest = std::max(longest, one->path.size());
    for (std::size_t back = 1; back <= longest; ++back) {
      const auto word = [&](const Wanted* one) {
        return back > one->path.size() ? "" : word_of(*one->path.end()[-std::ptrdiff_t(back)]);
      };
      const std::string first = word(namesakes.front());
      if (!is_taken && std::ranges::all_of(namesakes, [&](const Wanted* one) { return word(one) == first; })) continue;
      bool is_new = false;
      for (const Wanted* one : namesakes) {
        if (back <= one->last || back > one->path.size()) continue;
        const Branch* branch = one->path[one->path.size() - back];
        const auto lies_in_it = [&](const Wanted* other) { return std::ranges::count(other->path, branch) > 0; };
        if (!is_taken && std::ranges::all_of(namesakes, lies_in_it)) continue;
        const Shown::value_type step{owner(*one, *branch), branch};
        is_new |= !shown_before.contains(step);
        shown_.insert(step);
      }
      if (is_new) return true;
    }
    return false;
  }

  /// For paths that differ only in a prefix, or in being an attribute.
  void qualify(const std::vector<const Wanted*>& namesakes) {
    for (const Wanted* one : namesakes) {
      const Path& other = (one == namesakes.front() ? namesakes.back() : namesakes.front())->path;
      const auto own = std::ranges::mismatch(one->path, other).in1;
      if (own == one->path.end() || ((*own)->prefix.empty() && (*own)->kind != Branch::Kind::attribute)) continue;
      qualified_.insert(*own);
      shown_.insert({owner(*one, **own), *own});
    }
  }

  Of of_;
  std::vector<Wanted> wanted_;
  std::set<const Branch*> parts_;
  Shown shown_;
  std::set<const Branch*> qualified_;
  std::map<std::string, std::size_t> numbers_;
};

void list_tables(Branch& branch, Path& path, std::vector<Wanted>& wanted) {
  if (branch.is_loop && branch.table.empty()) {
    // The rows of <badges><row/>… are badges.
    const bool is_anonymous = branch.word == "row" && path.size() > 1;
    wanted.push_back({&branch.table, Path(path.begin(), path.end() - (is_anonymous ? 1 : 0))});
  }
  for (Branch& child : branch.children) {
    if (!child.word.empty()) path.push_back(&child);
    list_tables(child, path, wanted);
    if (!child.word.empty()) path.pop_back();
  }
}

class ColumnNamer {
 public:
  explicit ColumnNamer(std::set<std::string> taken) : taken_(std::move(taken)) {}

  /// Names the columns of the loop `row`, or of the document; those of the document reach every outermost table.
  void name_table(Branch& row) {
    std::vector<Branch*> loops;
    std::vector<Wanted> wanted;
    Path path;
    list_columns(row, row, path, wanted, loops);
    const std::vector<std::string> keys = {row.table + "_row", "parent_" + row.table + "_row"};
    taken_.insert(keys.begin(), keys.end());
    std::set<std::string> taken = taken_;
    taken.insert(row.taken.begin(), row.taken.end());
    if (row.is_loop) Namer(Namer::Of::columns, wanted).name(taken);

    for (Branch* loop : loops) name_table(*loop);
    if (!row.is_loop) {
      taken.insert(named_.begin(), named_.end());
      Namer(Namer::Of::columns, wanted).name(std::move(taken));
    }
    for (const Wanted& one : wanted) named_.insert(*one.name);
    named_.insert(keys.begin(), keys.end());
    for (const std::string& key : keys) taken_.erase(key);
  }

 private:
  static Wanted wanted_for(Column& column, const Branch& row, const Path& path) {
    Wanted one{.name = &column.name, .path = path, .ending = column.word, .if_reserved = row.word};
    one.is_bookkeeping = (column.directive != "$column" && column.directive != "$xpath") ||
                         (!path.empty() && path.back()->step.starts_with("@xsi:"));
    one.is_named_by_data = !column.xpath.empty() || std::ranges::any_of(path, &Branch::is_named_by_data);
    if (column.directive == "$file" || column.directive == "$namespace") one.path.clear();
    if (one.path.empty()) {
      if (one.ending.empty()) one.ending = row.word;
      return one;
    }
    // An attribute, or a vague word such as id, gets the name of its element in front, unless that is the root.
    const Branch& leaf = *path.back();
    const bool has_owner = path.size() > (row.is_loop ? 1 : 2);
    if (has_owner &&
        (leaf.kind != Branch::Kind::element || (is_vague(leaf.word) && column.word.empty() && !leaf.is_named_by_data)))
      one.last = 2;
    if (path.size() > 1 && path.end()[-2]->is_named_by_data) one.last = 2;
    if (leaf.kind == Branch::Kind::attribute && has_owner && is_vague(path.end()[-2]->word)) one.last = 3;
    return one;
  }

  /// In <birthTime value="1932"/>, the attribute does what a text would.
  static bool is_value_of(const Branch& child, const Branch& element) {
    const auto holds_text = [](const Column& column) { return column.directive == "$column"; };
    return child.step == "@value" && std::ranges::none_of(element.columns, holds_text);
  }

  static void list_columns(Branch& branch, const Branch& row, Path& path, std::vector<Wanted>& wanted,
                           std::vector<Branch*>& loops) {
    for (Column& column : branch.columns) wanted.push_back(wanted_for(column, row, path));
    for (Branch& child : branch.children) {
      if (child.is_loop) {
        loops.push_back(&child);
        continue;
      }
      const bool is_named = !child.word.empty() && (path.empty() || !is_value_of(child, branch));
      if (is_named) path.push_back(&child);
      list_columns(child, row, path, wanted, loops);
      if (is_named) path.pop_back();
    }
  }

  std::set<std::string> taken_;
  std::set<std::string> named_;
};

}  // namespace

void name_branches(Branch& top, const TakenNames& taken) {
  shorten_words(top);
  std::vector<Wanted> tables;
  Path path;
  list_tables(top, path, tables);
  Namer(Namer::Of::tables, std::move(tables)).name(taken.tables);
  top.word = "document";
  ColumnNamer(taken.columns).name_table(top);
}

}  // namespace xmlmap::inference

#include "mapper/inference/wide/row_path.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "mapper/inference/wide/named_fields.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::inference {
namespace {

using Shapes = std::vector<const Shape*>;

std::vector<std::string> split_at(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text + separator);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

class RowPattern {
 public:
  explicit RowPattern(const std::string& text) : is_from_root_(text.starts_with('/') && !text.starts_with("//")) {
    const std::size_t start = std::min(text.find_first_not_of('/'), text.size());
    for (const std::string& step : split_at(text.substr(start), '/')) steps_.push_back(split_at(step, '|'));
  }

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] const std::string& last_name() const { return steps_.back().front(); }

  [[nodiscard]] bool matches(const Shapes& path) const {
    if (is_from_root_ ? path.size() != size() : path.size() < size()) return false;
    return std::equal(steps_.rbegin(), steps_.rend(), path.rbegin(), [](const auto& step, const Shape* shape) {
      return std::ranges::any_of(shape->names(), [&](const ShapeName& name) {
        return std::ranges::any_of(step, [&](const std::string& wanted) {
          return wanted == name.local() || wanted == name.qualified() || wanted == "*" || wanted == name.prefix + ":*";
        });
      });
    });
  }

  [[nodiscard]] std::vector<Shapes> paths_under(const Shape& top) const {
    std::vector<Shapes> found;
    Shapes path;
    search(top, path, found);
    return found;
  }

 private:
  void search(const Shape& parent, Shapes& path, std::vector<Shapes>& found) const {
    for (const Shape& child : parent.children) {
      if (child.kind != Shape::Kind::element) continue;
      path.push_back(&child);
      if (matches(path)) found.push_back(path);
      search(child, path, found);
      path.pop_back();
    }
  }

  bool is_from_root_;
  std::vector<std::vector<std::string>> steps_;
};

struct ElementNames {
  std::vector<std::string> all;
  std::vector<std::string> repeating;
  bool has_markup = false;

  void gather(const Shape& parent) {
    for (const Shape& child : parent.children) {
      all.push_back(child.name.local());
      if (child.site.repeats && repeating.size() < 100 && std::ranges::count(repeating, all.back()) == 0)
        repeating.push_back(all.back());
      has_markup |= child.markup != Markup::no;
      gather(child);
    }
  }
};

[[noreturn]] void refuse_pattern(const Shape& top, const RowPattern& pattern, const std::string& text) {
  ElementNames names;
  names.gather(top);
  const std::optional<std::string> nearest = nearest_word(pattern.last_name(), names.all);
  const std::string hint = nearest && *nearest != text ? "did you mean " + *nearest + '?'
                           : names.repeating.empty()   ? "no element repeats; the root is " + names.all.front()
                                                       : "these repeat: " + some_of(names.repeating);
  throw Error(ErrorCode::usage, {},
              fmt::format("the input has no element {}{}", in_quotes(text),
                          names.has_markup ? ", unless it is in a part that is kept as markup" : ""),
              hint);
}

/// The name of a dictionary says nothing of what it holds, so its namesakes are other things. The one with most
/// entries of plain values is meant.
void keep_fullest_dictionary(std::vector<Shapes>& paths, std::vector<std::string>& notes) {
  const auto entries = [](const Shapes& path) {
    std::uint64_t count = 0;
    for (const Shape& child : path.back()->children) {
      if (child.children.empty() && &child != key_among_children(*path.back())) count += child.count;
    }
    return count;
  };
  std::ranges::stable_sort(paths, std::greater(), entries);
  std::vector<std::string> others;
  for (const Shapes& path : std::span(paths).subspan(1)) others.push_back('/' + path_text(path));
  paths.resize(1);
  notes.push_back(fmt::format("the rows are those at /{}; for others, give --rows one of {}", path_text(paths.front()),
                              some_of(others)));
}

std::vector<std::size_t> indexes_at(const std::vector<Shapes>& paths, std::size_t level) {
  std::set<std::size_t> indexes;
  for (const Shapes& path : paths) indexes.insert(path[level]->site.index);
  return {indexes.begin(), indexes.end()};
}

Shape& child_by_index(Shape& parent, std::size_t index) {
  return *std::next(parent.children.begin(), static_cast<std::ptrdiff_t>(index));
}

class RowFinder {
 public:
  RowFinder(Shape& top, const std::string& text) : top_(top), pattern_(text), paths_(pattern_.paths_under(top)) {
    if (paths_.empty()) refuse_pattern(top, pattern_, text);
    const auto is_dictionary = [](const Shapes& path) { return key_among_children(*path.back()) != nullptr; };
    if (paths_.size() > 1 && std::ranges::any_of(paths_, is_dictionary)) keep_fullest_dictionary(paths_, found_.notes);
  }

  RowPath find() && {
    const auto [shortest, longest] = std::ranges::minmax(paths_, {}, &Shapes::size);
    if (shortest.size() == longest.size()) {
      descend_to(longest.size());
      return std::move(found_);
    }
    while (found_.steps.size() + pattern_.size() < shortest.size() &&
           indexes_at(paths_, found_.steps.size()).size() == 1) {
      descend_to(found_.steps.size() + 1);
    }
    const std::size_t shared_steps = found_.steps.size();
    add_step_at_any_depth();
    descend_to(shared_steps + pattern_.size());
    Shapes path;
    mark_other_rows(top_, path);
    return std::move(found_);
  }

 private:
  Shape& last_step() { return found_.steps.empty() ? top_ : *found_.steps.back(); }

  /// Takes the next steps, and merges the siblings that lead to rows on each level.
  void descend_to(std::size_t length) {
    while (found_.steps.size() < length) {
      const std::vector<std::size_t> indexes = indexes_at(paths_, found_.steps.size());
      if (indexes.size() == 1) {
        found_.steps.push_back(&child_by_index(last_step(), indexes.front()));
      } else {
        found_.steps.push_back(&last_step().merge_children(indexes));
        find_paths_again(length);
      }
    }
  }

  /// A merge has made new shapes.
  void find_paths_again(std::size_t length) {
    paths_ = pattern_.paths_under(top_);
    std::erase_if(paths_, [&](const Shapes& path) {
      return path.size() != length || path[found_.steps.size() - 1] != found_.steps.back();
    });
  }

  /// Its shape is that of all the elements at which the pattern starts.
  void add_step_at_any_depth() {
    Shape holder;
    std::set<const Shape*> seen;
    for (const Shapes& path : paths_) {
      const Shape* const start = path[path.size() - pattern_.size()];
      if (!seen.insert(start).second) continue;
      Shape one;
      one.children.push_back(*start);
      one.children.back().site = {};
      holder.merge(std::move(one));
    }
    std::vector<std::size_t> all(holder.children.size());
    std::iota(all.begin(), all.end(), 0);
    Shape& step = last_step().children.emplace_back(std::move(holder.merge_children(all)));
    step.site = {.repeats = true, .index = last_step().children.size() - 1};
    found_.at_any_depth = found_.steps.emplace_back(&step);
    find_paths_again(found_.steps.size() + pattern_.size() - 1);
  }

  bool mark_other_rows(const Shape& parent, Shapes& path) {
    bool has_rows = false;
    for (const Shape& child : parent.children) {
      path.push_back(&child);
      const bool is_row = &child != found_.steps.back() && pattern_.matches(path);
      if (is_row) found_.other_rows.insert(&child);
      has_rows |= is_row || mark_other_rows(child, path);
      path.pop_back();
    }
    if (has_rows) found_.around_other_rows.insert(&parent);
    return has_rows;
  }

  Shape& top_;
  RowPattern pattern_;
  std::vector<Shapes> paths_;
  RowPath found_;
};

}  // namespace

RowPath find_rows(Shape& top, const std::string& pattern) { return RowFinder(top, pattern).find(); }

std::string path_text(std::span<const Shape* const> shapes) {
  constexpr std::size_t most_names = 3;
  std::string text;
  for (const Shape* shape : shapes) {
    text += (text.empty() ? "" : "/") + shape->name.qualified();
    if (shape->other_names.size() >= most_names) {
      text += "|…";
      continue;
    }
    for (const ShapeName& name : shape->other_names) text += '|' + name.qualified();
  }
  return text;
}

}  // namespace xmlmap::inference

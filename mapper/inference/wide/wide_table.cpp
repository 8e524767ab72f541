#include "mapper/inference/wide/wide_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/inference/design/words.hpp"
#include "model/step.hpp"

namespace xmlmap::inference {
namespace {

enum class Reason { repeats_beside, repeats_inside, large, in_other_branch, other_root, dictionary, attribute };

std::string explanation_of(Reason reason) {
  switch (reason) {
    case Reason::repeats_beside:
      return "repeats beside the rows";
    case Reason::repeats_inside:
      return "repeats inside a row";
    case Reason::large:
      return "is too large to copy into each row";
    case Reason::in_other_branch:
      return "lies around only some of the rows";
    case Reason::other_root:
      return "has no rows";
    case Reason::dictionary:
      return "is a dictionary that may hold the whole document";
    case Reason::attribute:
      return "is missing from some values of a list";
  }
  return "";
}

/// Such as xsi:schemaLocation. They say how to read the document, and are no data.
bool is_for_parsers(const AttributeShape& attribute) {
  return attribute.name.uri() == xsi_namespace && attribute.name.local() != "type";
}

std::size_t count_columns(const Branch& branch) {
  std::size_t count = branch.columns.size();
  for (const Branch& child : branch.children) count += count_columns(child);
  return count;
}

void join_all_values(Branch& branch) {
  join_values(branch);
  for (Branch& child : branch.children) join_all_values(child);
}

/// Walks the shapes twice in the same way: first to put its questions to a survey, then with the answers.
class WideOutliner {
 public:
  WideOutliner(const RowPath& rows, Prefixes& prefixes, FieldSurvey* questions, const FieldSurvey* answers)
      : rows_(rows), prefixes_(prefixes), questions_(questions), answers_(answers) {}

  WideTable outline(const Survey& samples) {
    const Shape& top = samples.top;
    has_several_files_ = samples.files > 1;
    WideTable table{.notes = rows_.notes};
    add_children(top, table.top, Side::around);
    note_parents_without_rows(top, table.notes);
    std::map<Reason, std::vector<std::string>> by_reason;
    for (const auto& [reason, path] : left_out_) by_reason[reason].push_back(path);
    for (const auto& [reason, paths] : by_reason) {
      const bool has_own_rows = reason == Reason::repeats_beside || reason == Reason::repeats_inside;
      table.notes.push_back(fmt::format("left out, since it {}: {}{}", explanation_of(reason), some_of(paths),
                                        has_own_rows ? "; name it with --rows for a table of its own" : ""));
    }
    std::ranges::copy(field_notes_, std::back_inserter(table.notes));
    return table;
  }

 private:
  enum class Side { around, inside, in_list };

  [[nodiscard]] bool is_on_path(const Shape& shape) const { return std::ranges::count(rows_.steps, &shape) > 0; }

  /// Enough of it to find the place, and to give to --rows.
  [[nodiscard]] std::string end_of_path() const {
    constexpr std::size_t most_steps = 3;
    return path_text(std::span(path_).last(std::min(path_.size(), most_steps)));
  }

  void note(Reason reason, const std::string& last_step = "") {
    left_out_.emplace_back(reason, end_of_path() + (last_step.empty() ? "" : '/' + last_step));
  }

  static Branch ignored(const Branch& branch, Reason reason) {
    return {.kind = branch.kind, .step = branch.step, .word = branch.word, .left_out = "it " + explanation_of(reason)};
  }

  void add_children(const Shape& parent, Branch& branch, Side side) {
    const Shape* const key = side == Side::in_list ? nullptr : key_among_children(parent);
    if (key != nullptr) add_keyed_values(parent, *key, branch, side);
    for (const Shape& child : parent.children) {
      if (rows_.other_rows.contains(&child) || child.kind != Shape::Kind::element) continue;
      path_.push_back(&child);
      if (is_on_path(child)) {
        branch.children.push_back(outline_step(child, parent));
      } else if (key == nullptr) {
        add_child(child, parent, branch.children, side);
      }
      path_.pop_back();
    }
  }

  Branch outline_step(const Shape& shape, const Shape& parent) {
    const bool is_row = &shape == rows_.steps.back();
    Branch branch = outline_once(shape, parent, is_row ? Side::inside : Side::around);
    if (&shape == rows_.at_any_depth) branch.step.insert(0, "//");
    branch.is_loop = is_row;
    if (!is_row && shape.site.repeats) branch.settings["$group"] = "true";
    if (is_row && branch.word.empty()) branch.word = "item";
    if (!is_row && shape.has_many_names() && (branch.word.empty() || branch.word.ends_with("item")))
      branch.word = path_.size() == 1 ? "document" : "parent";
    if (!is_row && shape.has_many_names()) branch.columns.front().word = "element";
    if (is_row && count_columns(branch) == 0) branch.columns.push_back({.directive = "$position", .word = "position"});
    if (has_several_files_ && &shape == rows_.steps.front())
      branch.columns.insert(branch.columns.begin(), {.directive = "$file", .word = "file"});
    return branch;
  }

  void add_child(const Shape& shape, const Shape& parent, std::list<Branch>& siblings, Side side) {
    const bool holds_rows = rows_.around_other_rows.contains(&shape);
    if (holds_rows && (side == Side::around || shape.site.repeats)) {
      if (has_values_beside_rows(shape)) note(Reason::in_other_branch);
      siblings.push_back(ignored(outline_name(shape, parent, prefixes_), Reason::in_other_branch));
    } else if (path_.size() == 1) {
      note(Reason::other_root);
      siblings.push_back(ignored(outline_name(shape, parent, prefixes_), Reason::other_root));
    } else if (shape.site.repeats) {
      siblings.splice(siblings.end(), outline_repeating(shape, parent, side));
    } else {
      Branch& branch = siblings.emplace_back(outline_once(shape, parent, side));
      if (!branch.has_keys()) branch.left_out = "it has no value of its own";
    }
  }

  [[nodiscard]] bool has_values_beside_rows(const Shape& shape) const {
    const auto has_values = [&](const Shape& child) {
      return !rows_.other_rows.contains(&child) && has_values_beside_rows(child);
    };
    return shape.children.empty() || !shape.attributes.empty() || !shape.values.example.empty() ||
           std::ranges::any_of(shape.children, has_values);
  }

  /// As if the element did not repeat.
  Branch outline_once(const Shape& shape, const Shape& parent, Side side) {
    Branch branch = outline_values(shape, parent, prefixes_);
    std::erase_if(branch.columns, [](const Column& column) { return column.directive == "$present"; });
    if (side == Side::around && is_large(shape, branch)) {
      note(Reason::large);
      branch.columns.pop_back();
      branch.left_out = ignored(branch, Reason::large).left_out;
    }
    for (const AttributeShape& attribute : shape.attributes) {
      if (is_for_parsers(attribute)) continue;
      Branch& one = branch.children.emplace_back(outline_attribute(attribute, shape, prefixes_));
      if (side != Side::around || !attribute.values.has_large) continue;
      note(Reason::large, one.step);
      one = ignored(one, Reason::large);
    }
    if (!shape.values.example.empty() && !shape.children.empty() && (side != Side::around || !shape.values.has_large))
      branch.children.push_back(outline_text(shape));
    add_children(shape, branch, side);
    if (side == Side::around && shape.markup != Markup::no && questions_ != nullptr)
      return questions_->ask_for_markup(shape, branch);
    return branch;
  }

  [[nodiscard]] bool is_large(const Shape& shape, const Branch& branch) const {
    if (branch.columns.empty() || branch.columns.back().directive != "$column") return false;
    if (shape.markup == Markup::no) return shape.values.has_large;
    return answers_ != nullptr && std::ranges::any_of(answers_->fields_of(shape).fields, [](const NamedField& field) {
             return !field.values.empty() && field.values.begin()->second.has_large;
           });
  }

  /// Named fields become columns, and a list of values one column.
  std::list<Branch> outline_repeating(const Shape& shape, const Shape& parent, Side side) {
    const std::size_t noted_before = left_out_.size();
    Branch branch = outline_once(shape, parent, Side::in_list);
    if (const auto naming = side == Side::in_list ? std::nullopt : naming_of(branch)) {
      if (questions_ != nullptr) return {questions_->ask_for_named(shape, branch, *naming)};
      std::vector<std::string> names;
      std::list<Branch> fields = outline_named_fields(branch, *naming, answers_->fields_of(shape), names);
      if (side == Side::around) leave_out_large(fields);
      note_fields(names);
      if (!fields.empty()) return fields;
    }
    if (side != Side::around && (count_columns(branch) == 1 || (shape.children.empty() && shape.has_text))) {
      leave_out_uneven_attributes(shape, branch);
      join_all_values(branch);
      return {std::move(branch)};
    }
    left_out_.resize(noted_before);
    const Reason reason = side == Side::around ? Reason::repeats_beside : Reason::repeats_inside;
    note(reason);
    return {ignored(branch, reason)};
  }

  void leave_out_large(std::list<Branch>& branches) {
    for (Branch& branch : branches) {
      leave_out_large(branch.children);
      if (std::ranges::none_of(branch.columns, &Column::may_be_large)) continue;
      const std::size_t predicate = branch.step.find('[');
      left_out_.emplace_back(
          Reason::large,
          end_of_path() + (predicate == std::string::npos ? '/' + branch.step : branch.step.substr(predicate)));
      branch = ignored(branch, Reason::large);
    }
  }

  /// Their list would not line up with that of the texts.
  void leave_out_uneven_attributes(const Shape& shape, Branch& branch) {
    for (const AttributeShape& attribute : shape.attributes) {
      for (Branch& child : branch.children) {
        if (!shape.has_text || attribute.count == shape.count || child.columns.empty() ||
            child.columns.front().values != &attribute.values) {
          continue;
        }
        note(Reason::attribute, child.step);
        child = ignored(child, Reason::attribute);
      }
    }
  }

  void add_keyed_values(const Shape& dictionary, const Shape& key, Branch& branch, Side side) {
    branch.left_out = "the keys that have no column";
    // XPath reads all of a dictionary into memory.
    if (side == Side::around && is_on_path(dictionary) && !dictionary.site.repeats) return note(Reason::dictionary);
    if (questions_ != nullptr) return branch.children.push_back(questions_->ask_for_keyed(dictionary, key));
    std::vector<std::string> names;
    const std::string step = outline_name(key, dictionary, prefixes_).step;
    for (Column& column : outline_keyed_values(dictionary, step, answers_->fields_of(dictionary), names)) {
      if (side == Side::around && column.may_be_large) {
        note(Reason::large, column.word);
      } else {
        branch.columns.push_back(std::move(column));
      }
    }
    note_fields(names);
  }

  void note_fields(const std::vector<std::string>& names) {
    if (names.empty()) return;
    field_notes_.push_back(
        fmt::format("left out of {}, as rare or as more than one value: {}", end_of_path(), some_of(names)));
  }

  /// Between two steps that repeat, each occurrence of the outer one has at most one parent of the inner one.
  void note_parents_without_rows(const Shape& top, std::vector<std::string>& notes) const {
    if (rows_.at_any_depth != nullptr) return;
    const Shape* inner = rows_.steps.back();
    for (std::size_t length = rows_.steps.size() - 1; length > 0; --length) {
      const Shape* const outer = rows_.steps[length - 1];
      if (!outer->site.repeats && (length > 1 || top.count == 1)) continue;
      if (const std::uint64_t parents = inner->count - inner->site.repetitions; parents < outer->count) {
        notes.push_back(fmt::format("left out, since they hold no {}: {} of the {} at {}", path_text({&inner, 1}),
                                    outer->count - parents, counted(outer->count, "element"),
                                    path_text(std::span(rows_.steps).first(length))));
      }
      inner = outer;
    }
  }

  const RowPath& rows_;
  Prefixes& prefixes_;
  FieldSurvey* questions_;
  const FieldSurvey* answers_;
  bool has_several_files_ = false;
  std::vector<const Shape*> path_;
  std::vector<std::pair<Reason, std::string>> left_out_;
  std::vector<std::string> field_notes_;
};

}  // namespace

Branch outline_questions(const Survey& samples, const RowPath& rows, Prefixes& prefixes, FieldSurvey& survey) {
  Branch tree = WideOutliner(rows, prefixes, &survey, nullptr).outline(samples).top;
  FieldSurvey::keep_only_questions(tree);
  return tree;
}

WideTable outline_wide_table(const Survey& samples, const RowPath& rows, Prefixes& prefixes,
                             const FieldSurvey& survey) {
  return WideOutliner(rows, prefixes, nullptr, &survey).outline(samples);
}

}  // namespace xmlmap::inference

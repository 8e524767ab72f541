#include "mapper/inference/wide/field_survey.hpp"

#include <algorithm>
#include <unordered_map>

#include "mapper/flatten.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::inference {
namespace {

constexpr std::size_t most_surveyed_names = 10'000;
constexpr std::string_view question_prefix = "fields";

/// Makes every column text, and notes what each stands for.
void number_columns(Branch& branch, std::vector<const Values*>& columns) {
  for (Column& column : branch.columns) {
    column.name = 'c' + std::to_string(columns.size());
    if (!Type{column.kind}.is_markup()) column.kind = TypeKind::text;
    column.is_qname = false;
    columns.push_back(column.values);
  }
  for (Branch& child : branch.children) number_columns(child, columns);
}

/// False if no question lies under `branch`. All that repeats becomes a loop, whose key tells the parents apart.
bool keep_way_to_questions(Branch& branch, bool is_root, std::size_t& loops) {
  if (branch.table.starts_with(question_prefix)) return true;
  branch.children.remove_if([&](Branch& child) { return !keep_way_to_questions(child, false, loops); });
  branch.is_loop = !branch.children.empty() && (is_root || branch.is_loop || branch.settings.contains("$group"));
  branch.table = "parents" + std::to_string(loops++);
  branch.columns.clear();
  branch.settings.clear();
  branch.left_out.clear();
  return !branch.children.empty();
}

}  // namespace

class FieldSurvey::Sink final : public TableSink {
 public:
  Sink(const std::vector<TableLayout>& layouts, std::map<const Shape*, Question>& questions) {
    std::map<std::string, Question*> by_table;
    for (auto& [shape, question] : questions) by_table[question.table] = &question;
    for (const TableLayout& layout : layouts) tables_.push_back({.question = by_table.at(layout.name)});
  }

  void write(RowBatch& batch) override {
    for (std::size_t index = 0; index < tables_.size(); ++index) {
      Table& table = tables_[index];
      for (std::size_t i = 0; i < batch.tables[index].size(); ++i) {
        const std::span<const Cell> row = batch.tables[index].row(i);
        const std::span<const Cell> cells = row.last(table.question->columns.size());
        const std::uint64_t parent = whole_number<std::uint64_t>(row[row.size() - cells.size() - 1].text()).value_or(0);
        table.question->key.empty() ? take_named(table, parent, cells) : take_keyed(table, parent, cells);
      }
    }
  }
  void commit() override {}

 private:
  struct Table {
    Question* question = nullptr;
    std::unordered_map<std::string, NamedField*> by_name;
    NamedField* unnamed = nullptr;
    NamedField* keyed = nullptr;  ///< by the latest key
  };

  /// Null if there are too many names.
  NamedField* count_field(Table& table, std::uint64_t parent, Cell name) {
    NamedFields& answer = table.question->answer;
    name_ = name.is_null() ? "" : name.text();
    const bool is_new = name.is_null() ? table.unnamed == nullptr : !table.by_name.contains(name_);
    if (is_new && answer.fields.size() >= most_surveyed_names) {
      answer.has_more = true;
      return nullptr;
    }
    NamedField*& field = name.is_null() ? table.unnamed : table.by_name[name_];
    if (is_new) field = &answer.fields.emplace_back(NamedField{name.is_null() ? std::nullopt : std::optional(name_)});
    // Where rows nest, an outer one may go on after an inner one.
    field->repeats |= field->count++ > 0 && parent <= field->last_parent;
    field->last_parent = parent;
    return field;
  }

  void take_named(Table& table, std::uint64_t parent, std::span<const Cell> cells) {
    const std::vector<const Values*>& columns = table.question->columns;
    const auto name = std::ranges::find(columns, table.question->name);
    NamedField* const field =
        count_field(table, parent, name == columns.end() ? Cell() : cells[name - columns.begin()]);
    for (std::size_t i = 0; i < cells.size() && field != nullptr; ++i) {
      if (!cells[i].is_null() && columns[i] != table.question->name)
        types_.note(field->values[columns[i]], cells[i].text());
    }
  }

  /// The rows are the dictionary's children, each with its name and its own text. Keys and values alternate.
  void take_keyed(Table& table, std::uint64_t parent, std::span<const Cell> cells) {
    const Cell text = cells[1].is_null() ? Cell::empty() : cells[1];
    const std::string_view element = cells[0].text().substr(cells[0].text().find(':') + 1);
    if (element == table.question->key) {
      table.keyed = count_field(table, parent, text);
    } else if (table.keyed != nullptr) {
      table.keyed->elements.insert(name_ = element);
      types_.note(table.keyed->values[nullptr], text.text());
    }
  }

  std::vector<Table> tables_;
  TypeDetector types_;
  std::string name_;
};

FieldSurvey::Question& FieldSurvey::add_question(const Shape& shape, Branch& loop) {
  loop.is_loop = true;
  loop.table = std::string(question_prefix) + std::to_string(questions_.size());
  Question& question = questions_[&shape];
  question.table = loop.table;
  number_columns(loop, question.columns);
  return question;
}

Branch FieldSurvey::ask_for_named(const Shape& shape, const Branch& element, const FieldNaming& naming) {
  Branch loop = element;
  add_question(shape, loop).name = naming.name->columns.front().values;
  return loop;
}

Branch FieldSurvey::ask_for_keyed(const Shape& dictionary, const Shape& key) {
  Branch loop{.step = "*", .columns = {{.directive = "$name"}}};
  loop.children.push_back({.kind = Branch::Kind::text, .step = "text()", .columns = {{}}});
  add_question(dictionary, loop).key = key.name.local();
  return loop;
}

Branch FieldSurvey::ask_for_markup(const Shape& shape, const Branch& element) {
  Branch loop{.step = element.step, .columns = {{.kind = TypeKind::inner_xml, .values = &shape.values}}};
  add_question(shape, loop);
  return loop;
}

void FieldSurvey::keep_only_questions(Branch& top) {
  std::size_t loops = 0;
  for (Branch& root : top.children) keep_way_to_questions(root, true, loops);
}

void FieldSurvey::read(const Mapping& mapping, DocumentSource& samples, const RunOptions& options) {
  FlattenOptions reading{options};
  reading.tables.clear();
  for (const auto& [shape, question] : questions_) reading.tables.push_back(question.table);
  reading.limit = reading.max_rejects = std::nullopt;
  reading.around_publishing = nullptr;
  // The run that follows reports them.
  if (options.rejects) reading.take_bad_row = [](const BadRow& /*row*/) {};
  const auto open = [&](const std::vector<TableLayout>& layouts) {
    return std::make_unique<Sink>(layouts, questions_);
  };
  flatten(mapping, samples, FlattenTarget{.open = open}, reading);
}

}  // namespace xmlmap::inference

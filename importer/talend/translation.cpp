#include "importer/talend/translation.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap::importing {
namespace {

ShellWord word_of(const Java& java, const Job& job) {
  using enum Java::Kind;
  if (java.kind == text || java.kind == character) return ShellWord::literal(java.text);
  if (java.kind == cast || (java.kind == call && java.text == "toString")) return word_of(java.operands[0], job);
  if (java.kind == operation && java.text == "+")
    return word_of(java.operands[0], job) + word_of(java.operands[1], job);
  if (java.kind == number && whole_number(java.text)) return ShellWord::literal(java.text);
  const std::optional<std::string> variable = variable_in(java);
  if (variable && job.variable_types.contains(*variable)) return ShellWord::variable(*variable);
  throw Untranslatable("a file's name may join only strings and declared context variables");
}

std::optional<Value> value_of_variable(const std::string& name, const Job& job) {
  const std::optional<std::string> variable = variable_in({Java::Kind::name, name});
  if (!variable || !job.variable_types.contains(*variable)) return std::nullopt;
  const TypeKind kind = Column{*variable, job.variable_types.at(*variable)}.kind();
  return converted({parameter_of(*variable), TypeKind::text, false}, kind);
}

/// Java's words for a text that does not fit its column, with Talend's count of the rows before it.
std::string reject_message(const Column& column, const std::string& text, const Rows& rows) {
  return fmt::format(R"(concat('{}: "', {}, '" - Line: ', {} - 1))",
                     column.kind() == TypeKind::datetime ? "Unparseable date" : "For input string", text,
                     rows.row_number().sql);
}

}  // namespace

std::vector<Rows> Translation::inputs() const {
  std::vector<Rows> all;
  for (const Connection& link : state.job.connections) {
    if (link.kind == Connection::Kind::rows && link.target == component.name) all.push_back(state.flows.at(&link));
  }
  return all;
}

Rows Translation::input() const {
  std::vector<Rows> all = inputs();
  if (all.size() != 1) throw Untranslatable(fmt::format("it has {} inputs instead of one", all.size()));
  return std::move(all.front());
}

Rows Translation::input(const std::string& label) const {
  for (Rows& rows : inputs()) {
    if (rows.label == label) return std::move(rows);
  }
  throw Untranslatable("it has no input " + label);
}

std::vector<const Connection*> Translation::outputs() const {
  std::vector<const Connection*> links;
  for (const Connection& link : state.job.connections) {
    if (link.kind == Connection::Kind::rows && link.source == component.name) links.push_back(&link);
  }
  return links;
}

void Translation::give(const Connection& output, Rows rows) const {
  rows.label = output.label;
  state.flows.insert_or_assign(&output, std::move(rows));
}

void Translation::give(const Rows& rows) const {
  for (const Connection* output : outputs()) {
    if (output->connector != "REJECT") give(*output, rows);
  }
}

std::string Translation::label() const {
  for (const Connection* output : outputs()) {
    if (output->connector != "REJECT") return output->label;
  }
  return component.name;
}

ShellWord Translation::file(const std::string& option) const {
  try {
    const ShellWord word = word_of(parse_java(component.raw(option)), state.job);
    if (word == ShellWord()) throw Untranslatable("it names no file");
    return word.code().starts_with("\"-") ? ShellWord::literal("./") + word : word;
  } catch (const Untranslatable& fault) {
    throw Untranslatable(fmt::format("{} is {}: {}", option, component.raw(option), fault.what()));
  }
}

Value Translation::value(const std::string& java, const JavaScope& scope, TypeKind kind) const {
  const auto value_of = [&](const std::string& name) {
    const std::optional<Value> variable = value_of_variable(name, state.job);
    return variable || !scope.value_of ? variable : scope.value_of(name);
  };
  try {
    return translate_java(java, {value_of, scope.next_in_sequence});
  } catch (const Untranslatable& fault) {
    script.refuse(fmt::format("{}: {}: {}", component.name, stripped(java), fault.what()));
    return converted({"text(error(" + text_literal("not translated: " + stripped(java)).sql + "))"}, kind);
  }
}

Value Translation::sequence(const std::string& name, long long start, long long step, const Value& row_number,
                            std::optional<long long> count) const {
  const auto [entry, is_new] = state.sequences.try_emplace(name, start - step);
  std::optional<long long>& last = entry->second;
  if (!last)
    throw Untranslatable("the sequence " + name + " is also used elsewhere, so its numbers depend on the data");
  const long long before = *last;
  last = count ? std::optional(before + *count * step) : std::nullopt;
  if (count == 1)
    return {.sql = std::to_string(before + step),
            .kind = TypeKind::integer,
            .nullable = false,
            .constant = std::to_string(before + step)};
  if (before == 0 && step == 1) return row_number;
  return {fmt::format("{} + {} * {}", before, row_number.sql, step), TypeKind::integer, false};
}

bool has_reject_output(const Translation& translation) {
  return std::ranges::count(translation.outputs(), "REJECT", &Connection::connector) > 0;
}

void give_with_rejects(const Translation& translation, Rows rows, const std::vector<std::string>& texts,
                       const std::vector<NamedValue>& extras) {
  if (!has_reject_output(translation)) return translation.give(rows);
  translation.note_difference(
      "the reject flow takes rows with a value that cannot be read, and its messages may be worded otherwise; "
      "a malformed document or line is named on standard error instead.");
  std::string faults;
  std::string messages;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    auto& [column, value, prolog] = rows.columns[i];
    if (texts[i].empty() || Type{value.kind}.is_verbatim()) continue;
    value = rows.compute(column.name + "_read", {"try(" + value.sql + ')', value.kind});
    faults += fmt::format(" when trim({}) <> '' and {} is null then {}", texts[i], value.sql, i + 1);
    messages += fmt::format(" when {} then {}", i + 1, reject_message(column, texts[i], rows));
  }
  const std::string fault =
      rows.compute("bad_column", {faults.empty() ? "integer(null)" : "case" + faults + " end"}).sql;

  Rows rejected = rows;
  rows.conditions.push_back(condition(fault + " is null", false));
  translation.give(rows);
  rejected.conditions.push_back(condition(fault + " is not null"));
  rejected.columns.clear();
  rejected.maker = translation.component.name + "_rejects";
  for (const Column& column : translation.component.columns("REJECT")) {
    const std::size_t place = rejected.columns.size();
    Value value;
    if (place < rows.columns.size()) {
      value = {fmt::format("if({} > {}, {})", fault, place + 1, rows.columns[place].value.sql),
               rows.columns[place].value.kind};
    }
    if (column.name == "errorMessage" && !messages.empty()) value = {fmt::format("case {}{} end", fault, messages)};
    if (const auto extra = std::ranges::find(extras, column.name, &NamedValue::name); extra != extras.end())
      value = extra->value;
    rejected.columns.push_back({column, value});
  }
  for (const Connection* output : translation.outputs()) {
    if (output->connector == "REJECT") translation.give(*output, rejected);
  }
}

bool skips_bad_values(const Component& component, const std::vector<Column>& columns) {
  return !component.is_on("DIE_ON_ERROR") && std::ranges::any_of(columns, [](const Column& column) {
    return Type{column.kind()}.is_number() || column.kind() == TypeKind::datetime;
  });
}

std::string row_separator_of(const Options& component) {
  const bool has_own_option = component.is_on("CSV_OPTION") && component.raw("CSVROWSEPARATOR").starts_with('"');
  return component.text(has_own_option ? "CSVROWSEPARATOR" : "ROWSEPARATOR", "\n");
}

YamlDraft dialect_of(const Options& component) {
  YamlDraft text;
  text["delimiter"] = component.text("FIELDSEPARATOR", ";");
  text["header"] = "false";
  text["encoding"] = component.encoding();
  const bool is_csv = component.is_on("CSV_OPTION");
  const std::string quote = is_csv ? component.text("TEXT_ENCLOSURE", "\"") : "none";
  if (quote != "\"") text["quote"] = quote;
  if (is_csv && component.text("ESCAPE_CHAR", "\"") != "\"") {
    throw Untranslatable("ESCAPE_CHAR must be the double quote, since we escape a quote by doubling it");
  }
  const std::string newline = row_separator_of(component);
  if (newline != "\n") text["newline"] = newline;
  return text;
}

}  // namespace xmlmap::importing

#include "mapper/building/validate/fault_tracer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/schema/schema.hpp"

namespace xmlmap::building {
namespace {

bool holds_markup(const Item& item) {
  return item.kind == Step::Kind::any || item.content == Item::Content::inner_markup ||
         item.content == Item::Content::whole_markup;
}

const Item* value_item_of(const Item* item) { return item != nullptr && item->text != nullptr ? item->text : item; }

}  // namespace

FaultTracer::FaultTracer(Job& job, FaultLog& faults, Output output)
    : job_(job),
      faults_(faults),
      output_(std::move(output)),
      fault_(faults.next()),
      rows_(job),
      unnamed_rows_(job.plan.levels.size()) {
  if (faults.empty()) warnings_ = faults.warnings().examples_last_first();
}

void FaultTracer::follow(const XmlChunk& written, std::uint64_t offset) {
  const std::string_view traces = written.traces.view();
  for (RawReader reader(traces.data()); !is_done() && reader.at() < traces.end();) {
    auto trace = reader.raw<Trace>();
    trace.offset += offset;
    blame_before(trace.offset);
    add(trace, reader.bytes(trace.path_size));
  }
}

void FaultTracer::add(const Trace& trace, std::string_view path) {
  rows_.offer_origin(trace.origin, path);
  while (!open_.empty() && !path.starts_with(open_.back().path)) open_.pop_back();
  // A list repeats its element within one record.
  if (!open_.empty() && open_.back().trace.item == trace.item && open_.back().path == path &&
      open_.back().trace.ends_markup == trace.ends_markup) {
    open_.pop_back();
  }
  open_.push_back({.trace = trace, .path = std::string(path)});
  if (!item_of(open_.back()).node->step.is_unnamed()) return;
  auto& [latest, earlier] = unnamed_rows_[trace.level];
  earlier = std::exchange(latest, open_.back());
}

void FaultTracer::blame_before(std::uint64_t offset) {
  for (; fault_ && fault_->seen_at < offset; fault_ = faults_.next()) {
    fault_->kind == validating::Fault::Kind::rule ? blame_for_rule(*fault_) : blame(*fault_);
  }
  for (; !warnings_.empty() && warnings_.back()->fault.seen_at < offset; warnings_.pop_back()) {
    const Source* const source = row_of_rule(warnings_.back()->fault).first;
    const Origin origin = source != nullptr ? row_trace_of(*source).origin : 0;
    warnings_.back()->place = origin != 0 ? job_.origins.place_of(origin) : place_in_output(warnings_.back()->fault);
  }
}

/// The element that starts here, or the column whose markup holds it. Null for one that append found in the document.
const FaultTracer::Source* FaultTracer::source_at(std::uint64_t offset) const {
  for (auto source = open_.rbegin(); source != open_.rend(); ++source) {
    if (source->trace.offset > offset) continue;
    if (source->trace.ends_markup) return nullptr;
    return source->trace.offset == offset || holds_markup(item_of(*source)) ? &*source : nullptr;
  }
  return nullptr;
}

FaultTracer::Culprit FaultTracer::lacking_row(const validating::Fault& fault, const Source& parent) const {
  const Item* unnamed_loop = nullptr;
  const Item* const missing = child_named(item_of(parent), fault.names, &unnamed_loop);
  if (unnamed_loop == nullptr) return {.source = &parent, .item = missing};
  // If the next element comes no later in the loop's keys than the missing one, it has begun the next row.
  const Source* const next = source_at(fault.seen_at);
  const bool is_in_next_row =
      next != nullptr && next->trace.item >= unnamed_loop->id && next->trace.item <= missing->id;
  const std::optional<Source>& row = unnamed_rows_[unnamed_loop->level->id][is_in_next_row ? 1 : 0];
  if (row && row->trace.offset > parent.trace.offset) return {.source = &*row, .item = missing};
  return {.source = &parent, .item = unnamed_loop};
}

FaultTracer::Culprit FaultTracer::culprit_of(const validating::Fault& fault) const {
  const Source* const own = source_at(fault.offset);
  const bool is_misplaced = fault.kind == validating::Fault::Kind::unexpected && fault.attribute.empty();
  if (is_misplaced && (own == nullptr || (item_of(*own).level != nullptr && !holds_markup(item_of(*own))))) {
    // A loop has more rows than the schema allows, or stands beside something that excludes it.
    const bool is_root = fault.path.rfind('/') == 0;
    return {.source = is_root ? own : source_at(fault.parent_offset)};
  }
  if (own == nullptr) return {};
  const Item* item = &item_of(*own);
  if (holds_markup(*item)) return {.source = own, .item = item};
  if (fault.kind == validating::Fault::Kind::assertion) {
    const bool has_own_value = value_item_of(item)->value && !value_item_of(item)->node->constant;
    return {.source = own, .item = has_own_value ? item : nullptr};
  }
  if (fault.is_missing_child()) return lacking_row(fault, *own);
  for (const std::string& step : fault.attribute.empty() ? fault.names : std::vector{'@' + fault.attribute}) {
    if (item != nullptr) item = child_named(*item, {&step, 1});
  }
  return {.source = own, .item = item};
}

/// The column that an item shows; for a wrapper, the first column of the same row inside it.
std::optional<FieldId> FaultTracer::column_of(const Item* item) const {
  if (item == nullptr) return std::nullopt;
  const Item& shown = *value_item_of(item);
  if (shown.value) return *shown.value < job_.plan.mapping.fields.size() ? shown.value : std::nullopt;
  for (const Item* child : item->children) {
    if (const auto column = child->level == nullptr ? column_of(child) : std::nullopt) return column;
  }
  return std::nullopt;
}

/// Throws if the value is the same in all rows.
void FaultTracer::refuse_constant(const validating::Fault& fault, const Item& item) const {
  const std::optional<Constant>& constant = item.node->constant;
  if (!constant || fault.is_of_identity()) return;
  const std::string& schema = job_.plan.mapping.schema->source;
  if (constant->kind == Constant::Kind::parameter) {
    throw Error(ErrorCode::data, item.node->place, fmt::format("the parameter {}: {}", constant->text, fault.brief()),
                fmt::format("give it a value that fits {}, with --set {}=VALUE", schema, constant->text));
  }
  if (constant->kind == Constant::Kind::text && fault.kind == validating::Fault::Kind::value) {
    throw Error(ErrorCode::data, item.node->place, fault.brief(),
                "change this value in the mapping so that it fits " + schema);
  }
}

/// A `$ref` shows the value of an outer row, and that one row is at fault.
const FaultTracer::Source* FaultTracer::owner_of(FieldId column, const Source* source) const {
  const Plan& plan = job_.plan;
  const auto owns_column = [&](const Source& one) {
    return plan.levels[one.trace.level].scope == &plan.mapping.scopes[plan.mapping.fields[column].scope];
  };
  const auto owner = std::find_if(open_.rbegin(), open_.rend(), owns_column);
  return !owns_column(*source) && owner != open_.rend() ? &*owner : source;
}

Place FaultTracer::place_in_output(const validating::Fault& fault) const {
  return {output_.name, output_.has_lines ? fault.line : 0};
}

void FaultTracer::blame(const validating::Fault& fault) {
  const Plan& plan = job_.plan;
  const Mapping& mapping = plan.mapping;
  const Culprit culprit = culprit_of(fault);
  const Source* source = culprit.source;
  const Item* const item = culprit.item;
  const bool lacks_rows =
      fault.is_missing_child() && item != nullptr && item->level != nullptr && item->level->kind != Level::Kind::part;
  const std::optional<FieldId> column = lacks_rows ? std::nullopt : column_of(item);
  if (item != nullptr && !column) refuse_constant(fault, *value_item_of(item));
  const bool is_of_one_value = !fault.is_of_identity() && fault.kind != validating::Fault::Kind::assertion;
  if (column && is_of_one_value) source = owner_of(*column, source);

  const Trace trace = source != nullptr ? source->trace : Trace();
  const Level& level = plan.levels[trace.level];
  const std::string column_name = column ? mapping.fields[*column].name : "";
  if (trace.origin == 0 || (level.rooted && !output_.may_reject_documents)) {
    throw Error(ErrorCode::data, trace.origin != 0 ? job_.origins.place_of(trace.origin) : place_in_output(fault),
                (column ? column_name + ": " : "") + fault.brief(),
                "the document must fit " + mapping.schema->source + "; --no-validate writes it as it is");
  }

  // A row that cannot stand without the rows that it has lost goes with them, and is no fault of its own.
  if (fault.is_missing_child() && !column && (lacks_rows || (item != nullptr && item->holds_levels)) &&
      trace.has_lost_rows) {
    return rows_.take_along(trace, source->path);
  }
  const std::string cure = lacks_rows                           ? "give it a row of " + item->level->scope->name
                           : fault.is_missing_child() && column ? "fill in " + column_name
                           : fault.kind == validating::Fault::Kind::value && column ? "correct the value"
                                                                                    : "correct the row";
  rows_.blame_for_schema(trace, source->path,
                         {.column = column_name,
                          .reason = fault.brief(),
                          .hint = fmt::format("{} to fit {}", cure, mapping.schema->source),
                          .data = fault.value});
}

/// The record of a document has the origin of the run's first row, which need not even be in it.
Trace FaultTracer::row_trace_of(const Source& source) const {
  Trace trace = source.trace;
  if (job_.plan.levels[trace.level].kind == Level::Kind::document) trace.origin = 0;
  return trace;
}

/// The row that wrote a rule's node, and the column that the rule tests if it tests only one.
std::pair<const FaultTracer::Source*, std::optional<FieldId>> FaultTracer::row_of_rule(
    const validating::Fault& fault) const {
  const Source* source = source_at(fault.offset);
  if (source == nullptr) return {};
  const std::vector<std::string> steps = fault.attribute.empty() ? fault.names : std::vector{'@' + fault.attribute};
  const Item* item = steps.empty() && !holds_markup(item_of(*source)) ? nullptr : &item_of(*source);
  for (const std::string& step : steps) {
    if (item == nullptr || holds_markup(*item) || step == ".") continue;
    item = child_named(*item, {&step, 1});
    if (item != nullptr && item->level != nullptr && item->level->kind != Level::Kind::part) item = nullptr;
  }
  std::optional<FieldId> column = item != nullptr && value_item_of(item)->value ? column_of(item) : std::nullopt;
  if (column) source = owner_of(*column, source);
  // A summary's row is in no input, and goes only with the row around it.
  while (job_.plan.levels[source->trace.level].is_summary && source != open_.data()) {
    column.reset();
    --source;
  }
  return {source, column};
}

void FaultTracer::blame_for_rule(const validating::Fault& fault) {
  const Plan& plan = job_.plan;
  auto [source, column] = row_of_rule(fault);
  // Each pass may take rows one level further out. Beyond that the rows only break rules for each other's absence.
  const bool still_fails = job_.failed_checks > plan.levels.size();
  if (source != nullptr && (still_fails || plan.levels[source->trace.level].rooted || source->trace.origin == 0)) {
    const auto is_document = [&](const Source& one) { return one.trace.level == plan.document_level().id; };
    const auto document = std::ranges::find_if(open_, is_document);
    const bool may_hold_back = (output_.may_reject_documents || plan.options.split) && document != open_.end();
    if (!may_hold_back && of_no_row_.empty() && row_trace_of(*source).origin != 0) {
      first_of_no_row_ = job_.origins.place_of(source->trace.origin);
    }
    if (!plan.levels[source->trace.level].rooted) column.reset();
    source = may_hold_back ? &*document : nullptr;
  }
  if (source != nullptr) {
    return rows_.blame_for_rule(row_trace_of(*source), source->path, column ? plan.mapping.fields[*column].name : "",
                                fault);
  }
  if (first_of_no_row_.source.empty() && of_no_row_.empty()) first_of_no_row_ = place_in_output(fault);
  constexpr std::size_t most_named = 20;
  const bool is_new = std::ranges::count(of_no_row_, fault.rule, &validating::Fault::rule) == 0;
  if (is_new && of_no_row_.size() < most_named) of_no_row_.push_back(fault);
}

void FaultTracer::finish() {
  blame_before(UINT64_MAX);
  if (faults_.empty()) {
    job_.warnings = faults_.warnings().notes();
    return;
  }
  ++job_.failed_checks;
  // What no row can answer for may be cured by the rows that go.
  if (rows_.reject()) return;
  validating::BrokenRules broken;
  for (const validating::Fault& fault : of_no_row_) broken.add(fault);
  throw Error(ErrorCode::data, first_of_no_row_,
              (job_.failed_checks > 1 ? "without the rejected rows, the document still fails: " : "") + broken.text(),
              "the document must pass the rules; --no-validate writes it as it is");
}

}  // namespace xmlmap::building

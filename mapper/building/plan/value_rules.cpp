#include "mapper/building/plan/value_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text/text.hpp"
#include "io/xml_writer/markup.hpp"
#include "mapper/building/write/tags.hpp"

namespace xmlmap::building {
namespace {

bool holds_markup(const Item& item) {
  return item.content == Item::Content::inner_markup || item.content == Item::Content::whole_markup;
}

bool is_named_as(const MarkupOutline::Element& element, const Step& step, const Namespaces& namespaces) {
  return std::ranges::any_of(step.names, [&](const NameTest& name) {
    return (name.local == "*" || name.local == element.local) &&
           (!name.uri || *name.uri == namespaces.first_listed(element.uri));
  });
}

}  // namespace

ValueRules::ValueRules(const Plan& plan, const Level& level, std::span<const FieldId> fields)
    : plan_(&plan), level_(&level) {
  const auto is_ruled = [&](Slot slot) { return std::ranges::count(fields, slot) > 0; };
  for (const Item& item : plan.items) {
    if (item.rivals.empty()) continue;
    if (std::ranges::any_of(item.cues, is_ruled) || std::ranges::any_of(item.flags, is_ruled))
      branches_.push_back(&item);
  }
  for (const FieldId id : fields) {
    const Field& field = plan.mapping.fields[id];
    const Item* item = plan.field_items[id] == level.owner->item ? level.item : plan.field_items[id];
    if (item == nullptr) continue;
    if (field.trim || field.default_value) {
      filled_.push_back({id, field.trim, field.default_value ? arena_.copy(*field.default_value) : Cell()});
    }
    if (field.required || !field.format.empty() || (item->value == id && !item->spelling.is_plain()) ||
        plan.root_namespace == id || item->name == id || (item->value == id && holds_markup(*item)))
      checked_.push_back({id, item});
  }
}

void ValueRules::fill(Cell* values) const {
  for (const Filled& rule : filled_) {
    Cell& value = values[rule.field];
    if (rule.trim) value = trimmed(value);
    if (value.is_null()) value = rule.fallback;
  }
}

std::optional<BadRow> ValueRules::check(const Cell* values) const {
  for (const Checked& rule : checked_) {
    const Field& field = plan_->mapping.fields[rule.field];
    const Cell value = values[rule.field];
    std::optional<BadRow> bad;
    if (value.is_null() && field.required) {
      bad = fault(rule.field, "", "a value is required", "fill it in, or give it a $default at " + field.place.text());
    } else if (plan_->root_namespace == rule.field) {
      bad = check_namespace(rule.field, value);
    } else if (rule.item->name == rule.field) {
      bad = check_name(rule, values);
    } else if (!value.is_null() && holds_markup(*rule.item)) {
      bad = check_markup(rule, value.text());
    } else if (rule.item->value == rule.field && !rule.item->spelling.keeps(value)) {
      Misfit loss = rule.item->spelling.loss(value);
      bad = fault(rule.field, value.text(), std::move(loss.reason), std::move(loss.hint));
    }
    if (bad) return bad;
  }
  return check_choices(values);
}

std::optional<BadRow> ValueRules::check_namespace(FieldId field, Cell uri) const {
  if (uri.is_null() || plan_->version_named(uri.text())) return std::nullopt;
  return fault(field, uri.text(), in_quotes(uri.text()) + " is no namespace that the mapping has for the root",
               "correct it, or list it under namespaces, as in {default: [URI, URI]}");
}

std::optional<BadRow> ValueRules::check_name(const Checked& rule, const Cell* values) const {
  const Item& item = *rule.item;
  const Cell name = values[rule.field];
  const bool is_written = item.node->opens_scope || item.always || is_filled(item, values);
  if (!is_written || (item.content == Item::Content::whole_markup && !values[*item.value].is_null()))
    return std::nullopt;
  const Step& step = item.node->step;
  const std::optional<PickedName> picked = pick_name(step, name.text());
  if (picked && (step.names[picked->index].local != "*" || is_local_name(picked->local))) return std::nullopt;
  return fault(rule.field, name.text(),
               fmt::format("{} is no element name that fits {}", in_quotes(name.text()), step.text()),
               "correct it, or change the step at " + item.node->place.text());
}

std::optional<BadRow> ValueRules::check_markup(const Checked& rule, std::string_view markup) const {
  const Item& item = *rule.item;
  const bool is_whole = item.content == Item::Content::whole_markup;
  if (!is_whole && item.kind != Step::Kind::any && markup.find_first_of("<&>") == std::string_view::npos)
    return std::nullopt;
  const MarkupOutline outline = read_markup(markup, plan_->root_bindings, plan_->options.limits);
  const std::string hint = "correct it, or make it a text column at " + item.node->place.text();
  if (outline.fault) return fault(rule.field, markup, "the markup is not well-formed: " + *outline.fault, hint);
  if (item.kind == Step::Kind::any && outline.has_text) {
    return fault(rule.field, markup, "expected elements, found text outside them", "put the text in an element");
  }
  const Step& step = item.node->step;
  if (is_whole && (outline.has_text || outline.elements.size() != 1 ||
                   !is_named_as(outline.elements.front(), step, plan_->mapping.namespaces))) {
    return fault(rule.field, markup, fmt::format("expected one element {}, found {}", step.text(), in_quotes(markup)),
                 "for what stands inside the element, use the type inner-xml");
  }
  return std::nullopt;
}

std::optional<BadRow> ValueRules::check_choices(const Cell* values) const {
  for (const Item* branch : branches_) {
    if (!is_filled(*branch, values)) continue;
    for (const Item* rival : branch->rivals) {
      if (!is_filled(*rival, values)) continue;
      const auto cue = std::ranges::find_if(branch->cues, [&](Slot slot) { return !values[slot].is_null(); });
      const FieldId field = cue == branch->cues.end() ? branch->flags.front() : *cue;
      return fault(field, values[field].text(),
                   fmt::format("the row fills both {} and {}, which are branches of one choice",
                               rival->node->step.text(), branch->node->step.text()),
                   "leave the columns of one of them empty");
    }
  }
  return std::nullopt;
}

bool ValueRules::is_filled(const Item& item, const Cell* values) const {
  return is_cued(item, [&](Slot slot) { return values[slot].is_null() ? plan_->constants[slot].cell : values[slot]; });
}

BadRow ValueRules::fault(FieldId field, std::string_view data, std::string reason, std::string hint) const {
  return {{},
          level_->scope->name,
          plan_->mapping.fields[field].name,
          std::move(reason),
          std::move(hint),
          std::string(data)};
}

std::optional<BadRow> find_unwritable(const Plan& plan, const Level& level, std::span<const Slot> slots,
                                      const Cell* values) {
  for (const Slot slot : slots) {
    if (slot >= plan.mapping.fields.size()) continue;
    if (std::optional<std::string> reason = why_not_xml_text(values[slot].text())) {
      return BadRow{{},
                    level.scope->name,
                    plan.mapping.fields[slot].name,
                    std::move(*reason),
                    "remove it from the value",
                    std::string(values[slot].text())};
    }
  }
  return std::nullopt;
}

Cell ListPieces::next() {
  if (rest_.is_null()) return {};
  const std::string_view text = rest_.text();
  const std::size_t end = separator_.empty() ? std::string_view::npos : text.find(separator_);
  rest_ = end == std::string_view::npos ? Cell() : Cell::padded(text.substr(end + separator_.size()));
  const Cell piece = Cell::padded(text.substr(0, end));
  return trims_ ? trimmed(piece) : piece;
}

std::string shown_cells(const char* packed, std::size_t count) {
  std::vector<std::string_view> texts;
  while (texts.size() < count) texts.push_back(unpack_cell(packed).cell.text());
  std::string line;
  append_csv_row(line, texts);
  line.pop_back();
  return line;
}

}  // namespace xmlmap::building

#include "mapper/validating/xsd/identity_tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace xmlmap::validating {

IdentityTracker::IdentityTracker(const CheckOptions& options, std::vector<Fault>& faults)
    : options_(options), faults_(faults) {}

void IdentityTracker::reset() {
  watches_.clear();
  captures_.clear();
  set_aside_.clear();
  while (scope_count_ > 0) scopes_[--scope_count_].log.clear();
  selection_count_ = outer_scopes_ = outer_selections_ = 0;
}

void IdentityTracker::start_document() {
  reset();
  open_scope(nullptr, 0);
}

void IdentityTracker::end_document() { close_scope(nullptr); }

void IdentityTracker::open_scope(const ElementDeclaration* element, std::uint32_t depth) {
  if (scope_count_ == scopes_.size()) scopes_.push_back({.log = KeyLog(options_)});
  Scope& scope = scopes_[scope_count_++];
  scope.element = element;
  scope.depth = depth;
}

bool IdentityTracker::matters_to_watches(std::uint32_t first, const Tag& tag) const {
  return std::any_of(watches_.begin() + first, watches_.end(), [&](const Watch& watch) {
    return watch.stays() || watch.path->steps[watch.step].matches(tag.uri, tag.local);
  });
}

bool IdentityTracker::start(const Element& element, std::uint32_t first_of_parent, Attributes& attributes) {
  ++elements_;
  const std::size_t first = watches_.size();
  for (std::size_t index = first_of_parent; index < first; ++index) {
    Watch watch = watches_[index];
    if (watch.stays()) watches_.push_back(watch);
    const auto& steps = watch.path->steps;
    if (watch.step < steps.size() && steps[watch.step++].matches(element.tag.uri, element.tag.local)) {
      watches_.push_back(watch);
    }
  }
  if (element.declaration != nullptr && !element.declaration->constraints.empty()) {
    for (const IdentityConstraint* constraint : element.declaration->constraints) {
      for (const IdentityConstraint::Path& path : constraint->selector) {
        watches_.push_back({.constraint = constraint, .path = &path, .target = scope_count_});
      }
    }
    open_scope(element.declaration, element.depth);
  }
  // A selector that has arrived adds the watches of its fields, which this loop then reaches too.
  std::size_t kept = first;
  for (std::size_t index = first; index < watches_.size(); ++index) {
    const Watch watch = watches_[index];
    const bool has_arrived = watch.step == watch.path->steps.size();
    if (!has_arrived || watch.stays()) watches_[kept++] = watch;
    if (has_arrived) watch.field == no_field ? select(watch, element) : find_field(watch, element, attributes);
  }
  watches_.resize(kept);
  return !captures_.empty() && captures_.back().depth == element.depth;
}

void IdentityTracker::select(const Watch& watch, const Element& element) {
  const IdentityConstraint& constraint = *watch.constraint;
  for (std::uint32_t index = selection_count_; index > 0 && selections_[index - 1].depth == element.depth; --index) {
    const Selection& other = selections_[index - 1];
    if (other.head.constraint == &constraint && other.scope == watch.target) return;
  }
  if (selection_count_ == selections_.size()) selections_.emplace_back();
  Selection& selection = selections_[selection_count_];
  selection.head = {.constraint = &constraint,
                    .offset = element.offset,
                    .line = element.position.line(),
                    .role = constraint.referred != nullptr ? KeyEntry::reference : KeyEntry::key,
                    .alternative = static_cast<std::uint16_t>(watch.path - constraint.selector.data())};
  selection.scope = watch.target;
  selection.depth = element.depth;
  selection.fields.resize(constraint.fields.size());
  for (std::uint32_t field = 0; field < constraint.fields.size(); ++field) {
    selection.fields[field].value.state = FieldValue::State::absent;
    selection.fields[field].matches = 0;
    for (const IdentityConstraint::Path& path : constraint.fields[field].paths) {
      watches_.push_back({.constraint = &constraint, .path = &path, .target = selection_count_, .field = field});
    }
  }
  ++selection_count_;
}

void IdentityTracker::find_field(const Watch& watch, const Element& element, Attributes& attributes) {
  if (watch.target < outer_selections_) throw NeedsOrder();
  Selection::Field& field = selections_[watch.target].fields[watch.field];
  const std::optional<IdentityConstraint::NameTest>& attribute = watch.path->attribute;
  // Two alternatives may lead to one node.
  if (field.matches > 0 && field.last_element == elements_ && field.last_path->attribute == attribute) return;
  const std::size_t matches = attribute ? attributes.find(*attribute, field.value) : 1;
  if (matches == 0) return;
  if (!attribute) captures_.push_back({.selection = watch.target, .field = watch.field, .depth = element.depth});
  field.matches += matches;
  field.last_element = elements_;
  field.last_path = watch.path;
}

void IdentityTracker::end(const Tag& tag, std::uint32_t depth, std::uint32_t first_watch, const FieldValue& value) {
  watches_.resize(first_watch);
  for (; !captures_.empty() && captures_.back().depth == depth; captures_.pop_back()) {
    selections_[captures_.back().selection].fields[captures_.back().field].value = value;
  }
  for (; selection_count_ > 0 && selections_[selection_count_ - 1].depth == depth; --selection_count_) {
    const Selection& selection = selections_[selection_count_ - 1];
    if (is_complete(selection, tag)) finish(selection);
  }
  if (scopes_[scope_count_ - 1].depth == depth) close_scope(&tag);
}

/// True if each field has one value. If not, and that is a fault, it is reported.
bool IdentityTracker::is_complete(const Selection& selection, const Tag& tag) {
  using State = FieldValue::State;
  const IdentityConstraint& constraint = *selection.head.constraint;
  bool has_all = true;
  for (std::size_t index = 0; index < selection.fields.size(); ++index) {
    const Selection::Field& field = selection.fields[index];
    if (field.matches == 1 && field.value.state == State::present) continue;
    has_all = false;
    const bool is_void = field.value.state == State::absent || field.value.state == State::nil;
    const char* const demand = field.matches > 1                                             ? "only one"
                               : field.value.state == State::not_simple                      ? "a simple type in"
                               : is_void && constraint.kind == IdentityConstraint::Kind::key ? "a value in"
                                                                                             : nullptr;
    if (demand == nullptr) continue;
    if (outer_scopes_ > 0) throw NeedsOrder();
    const std::uint64_t offset = selection.head.offset;
    faults_.push_back(
        {.kind = Fault::Kind::value,
         .line = selection.head.line,
         .path = path_of(tag),
         .cause = fmt::format("the key {} needs {} {}", constraint.name, demand, constraint.fields[index].text),
         .cure = "give it one value",
         .names = names_of(constraint.fields[index]),
         .offset = offset,
         .seen_at = offset});
    return false;
  }
  return has_all;
}

void IdentityTracker::finish(const Selection& selection) {
  std::string_view key = selection.fields.front().value.key;
  std::string_view note = selection.fields.front().value.text;
  if (selection.fields.size() > 1) {
    key_.clear();
    note_.clear();
    for (const Selection::Field& field : selection.fields) {
      key_.append(field.value.key).append(1, '\0');
      note_.append(&field == selection.fields.data() ? "" : ", ").append(field.value.text);
    }
    key = key_;
    note = note_;
  }
  // Most keys are their text, after a byte for the type.
  if (!key.empty() && key.substr(1) == note) note = {};
  KeyEntry::Head head = selection.head;
  log(selection.scope, head, key, note);
  if (head.role == KeyEntry::reference) return;
  head.role = KeyEntry::inner_key;
  for (std::uint32_t scope = 1; scope < selection.scope; ++scope) {
    if (std::ranges::count(scopes_[scope].element->constraints, head.constraint, &IdentityConstraint::referred) > 0) {
      log(scope, head, key, {});
    }
  }
}

void IdentityTracker::add_identifier(const Element& element, std::string_view attribute, std::string_view name,
                                     bool is_reference) {
  note_.assign(element.tag.qualified).append(1, '@').append(attribute);
  log(0,
      {.offset = element.offset,
       .line = element.position.line(),
       .role = is_reference ? KeyEntry::reference : KeyEntry::key},
      name, note_);
}

void IdentityTracker::log(std::uint32_t scope, const KeyEntry::Head& head, std::string_view key,
                          std::string_view note) {
  if (scope < outer_scopes_) {
    append_raw(set_aside_, scope);
    return KeyEntry::append(set_aside_, head, key, note);
  }
  entry_.clear();
  KeyEntry::append(entry_, head, key, note);
  scopes_[scope].log.add(KeyEntry(entry_.data()));
}

void IdentityTracker::close_scope(const Tag* tag) {
  KeyLog& log = scopes_[scope_count_ - 1].log;
  if (!log.empty()) {
    const std::size_t first = faults_.size();
    log.settle([&](KeyEntry entry, const KeyEntry* other) {
      if (outer_scopes_ > 0) throw NeedsOrder();
      faults_.push_back(identity_fault(entry, other, tag != nullptr ? path_of(*tag) : "", !options_.traces_faults));
    });
    std::ranges::sort(faults_.begin() + first, faults_.end(), {}, [](const Fault& fault) {
      return std::tie(fault.line, fault.offset, fault.path, fault.attribute, fault.cause);
    });
  }
  --scope_count_;
}

void IdentityTracker::pack(ByteBuffer& out, std::uint32_t depth, std::uint32_t first_watch,
                           std::uint32_t end_watch) const {
  const auto count_open = [depth](const auto& all, std::uint32_t count) -> std::uint32_t {
    return std::count_if(all.begin(), all.begin() + count, [&](const auto& one) { return one.depth <= depth; });
  };
  const std::uint32_t scopes = count_open(scopes_, scope_count_);
  append_raw(out, scopes);
  for (const Scope& scope : std::span(scopes_).first(scopes)) append_address(out, scope.element);
  append_raw(out, count_open(selections_, selection_count_));
  append_raw(out, end_watch - first_watch);
  for (const Watch& watch : std::span(watches_).subspan(first_watch, end_watch - first_watch)) {
    append_address(out, watch.constraint);
    append_address(out, watch.path);
    append_raw(out, std::array{watch.step, watch.target, watch.field});
  }
}

void IdentityTracker::start_inside(RawReader& reader) {
  reset();
  outer_scopes_ = reader.raw<std::uint32_t>();
  while (scope_count_ < outer_scopes_) open_scope(read_address<ElementDeclaration>(reader), 0);
  selection_count_ = outer_selections_ = reader.raw<std::uint32_t>();
  selections_.resize(std::max<std::size_t>(selections_.size(), selection_count_));
  for (Selection& selection : selections_) selection.depth = 0;
  watches_.resize(reader.raw<std::uint32_t>());
  for (Watch& watch : watches_) {
    watch = {.constraint = read_address<IdentityConstraint>(reader),
             .path = read_address<IdentityConstraint::Path>(reader),
             .step = reader.raw<std::uint32_t>(),
             .target = reader.raw<std::uint32_t>(),
             .field = reader.raw<std::uint32_t>()};
  }
}

void IdentityTracker::adopt(std::string_view set_aside) {
  for (RawReader reader(set_aside.data()); reader.at() < set_aside.end();) {
    KeyLog& log = scopes_[reader.raw<std::uint32_t>()].log;
    const KeyEntry entry(reader.at());
    log.add(entry);
    reader.bytes(entry.bytes().size());
  }
}

}  // namespace xmlmap::validating

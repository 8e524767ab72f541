#include "mapper/building/append/survey/outline_recorder.hpp"

#include <algorithm>
#include <unordered_map>

namespace xmlmap::building {

OutlineRecorder::OutlineRecorder(const Plan& plan, const OutlinePlan& outline, const flattening::Plan& matching_plan,
                                 Occurrences& occurrences, Styles& styles)
    : plan_(plan), outline_(outline), occurrences_(occurrences), styles_(styles), order_(plan, outline, items_) {
  std::unordered_map<const Node*, const Item*> items;
  add_items(*matching_plan.document().source, plan, items);
  for (const flattening::PlanNode& node : matching_plan.nodes())
    items_.push_back(node.source == nullptr ? nullptr : items.at(node.source));
  open_.push_back({.context = styles_.context_id({})});
}

/// Items are numbered in the order of a walk through the tree.
void OutlineRecorder::add_items(const Node& node, const Plan& plan,
                                std::unordered_map<const Node*, const Item*>& items) {
  items.emplace(&node, &plan.items[items.size()]);
  for (const Node& child : node.children) add_items(child, plan, items);
}

bool OutlineRecorder::wants_content() const {
  return !conditions_.empty() ||
         std::ranges::any_of(own_matches(), [](const Match& match) { return match.inner->is_of_interest(); });
}

/// True if some outline needs the element's place. That of an unnamed loop is where its last child stands.
bool OutlineRecorder::is_placed(const Match& match) const {
  const Occurrence* around = match.outer;
  for (const Item* parent = outline_[*match.item].parent; parent->node->step.is_unnamed();
       parent = outline_[*parent].parent) {
    around = around->parent;
  }
  return around->is_outlined;
}

void OutlineRecorder::before_start_tag(const Tag& tag, const flattening::State& state) {
  tag_ = &tag;
  state_ = &state;
  const std::size_t first_of_parent = open_.back().first_match;
  const std::uint32_t context = open_.back().context;
  open_.push_back({.first_match = matches_.size(),
                   .context = context,
                   .sibling_context = context,
                   .styles = styles_.mark(),
                   .outlines_kept = occurrences_.outlines_kept});
  for (Match& parent : std::span(matches_).subspan(first_of_parent))
    parent.placed_children = note_sibling(*parent.inner, *parent.item, parent.placed_children);
  const bool is_escaped_root = tag.parent != nullptr && tag.parent->holds_document;
  if (tag.declarations.empty() && tag.parent != nullptr && !is_escaped_root) return;
  const Namespaces& namespaces = plan_.mapping.namespaces;
  NamespaceContext inner = tag.parent != nullptr
                               ? styles_.context(context)
                               : NamespaceContext::of_version(namespaces, plan_.version_named(tag.uri).value_or(0));
  if (is_escaped_root) inner.bindings.clear();
  for (const NamespaceDeclaration& declaration : tag.declarations) inner.bind(declaration);
  // Of a list's URIs, new elements get the one that their neighbours use.
  for (const NamespaceDeclaration& declaration : tag.declarations) {
    const std::vector<std::string>* const list = namespaces.list_with(declaration.uri);
    if (list != nullptr && namespaces.list_with(tag.uri) != list) inner.listed_uris[list->front()] = declaration.uri;
  }
  if (const auto* const list = namespaces.list_with(tag.uri)) inner.listed_uris[list->front()] = tag.uri;
  open_.back().context = styles_.context_id(inner);
}

/// A child that is absent goes before the first sibling that it belongs in front of. Returns the next
/// `placed_children`.
std::size_t OutlineRecorder::note_sibling(Occurrence& around, const Item& parent, std::size_t placed_children) {
  if (!around.is_outlined) return placed_children;
  const SiblingOrder::Position& position = order_.of(*tag_, *state_, parent);
  const auto place = [&](const Item* child) {
    SourceRange& range = around[*outline_[*child].index];
    if (!range.is_present && range.insertion == 0) range.insertion = open_.end()[-2].last_child_end;
  };
  for (; placed_children < position.first_predecessors.size(); ++placed_children)
    place(position.first_predecessors[placed_children]);
  std::ranges::for_each(position.other_predecessors, place);
  for (const Item* child : position.namesakes) {
    if (!child->node->step.position || child->next_numbered != nullptr || !outline_[*child].index) continue;
    SourceRange& range = around[*outline_[*child].index];
    range.has_later_namesake = range.is_present;
  }
  return placed_children;
}

void OutlineRecorder::open_row(const flattening::PlanNode& node, Handle row, Handle parent) {
  const Item& item = *items_[node.index];
  Occurrence* const outer = parent == flattening::RowBuilder::no_handle ? nullptr : rows_[parent];
  if (row >= rows_.size()) rows_.resize(row + 1);
  if (node.guarded == nullptr) {
    rows_[row] = &occurrences_.open(*item.level, outer, row);
    if (outer == nullptr) matches_.push_back({&item, rows_[row], rows_[row]});
    return;
  }
  rows_[row] = outer;
  const OutlinePlan::ItemRole& role = outline_[item];
  conditions_.push_back({row, &item, outer->snapshot(role.index.value_or(role.index_end), role.index_end)});
  ++occurrences_.undecided;
}

void OutlineRecorder::close_row(Handle row, bool holds) {
  Occurrence& occurrence = *rows_[row];
  if (conditions_.empty() || conditions_.back().row != row) {
    const Item& item = *occurrence.level->item;
    if (item.kind == Step::Kind::sequence && tag_ != nullptr && occurrence.is_outlined) {
      const std::vector<const Item*>& next = order_.of(*tag_, *state_, item).namesakes;
      occurrence[OutlinePlan::own].borders_on_next_row = next.empty() || next.back() != item.children.front();
    }
    return occurrences_.close(occurrence);
  }
  if (!holds) {
    occurrence.restore(conditions_.back().before);
    matches_.erase(std::ranges::find(matches_.begin() + open_.back().first_match, matches_.end(),
                                     conditions_.back().item, &Match::item));
  }
  conditions_.pop_back();
  --occurrences_.undecided;
}

void OutlineRecorder::match_element(const flattening::PlanNode& node, Handle row) {
  const Item& item = *items_[node.index];
  Occurrence& inner = *rows_[row];
  matches_.push_back({&item, opens_scope(item) ? inner.parent : &inner, &inner});
}

void OutlineRecorder::match_attribute(const flattening::PlanNode& node, Handle row, const XmlName& name) {
  attributes_.push_back({items_[node.index], rows_[row], &name});
}

void OutlineRecorder::after_start_tag(std::span<const Attribute> attributes) {
  const StartTag tag = starts_[next_start_++];
  open_.back().last_child_end = tag.content_begin();
  bool is_outlined = false;
  for (const Match& match : own_matches()) {
    occurrences_.check_key(*match.inner);
    if (!is_placed(match)) continue;
    is_outlined |= match.inner->is_outlined;
    note_namespace(*match.item);
    Occurrence* row = match.outer;
    for (const Item* parent = outline_[*match.item].parent; parent->node->step.is_unnamed();
         parent = outline_[*parent].parent, row = row->parent) {
      note_sibling(*row, *parent);
    }
    if (opens_scope(*match.item)) continue;
    // If the item has several elements, what it lacks goes into the last.
    for (const Item* child : match.item->children) {
      const std::optional<std::size_t> index = outline_[*child].index;
      if (index && !(*match.outer)[*index].is_present) (*match.outer)[*index].insertion = 0;
    }
  }
  if (is_outlined) note_attributes(tag, attributes);
  attributes_.clear();
  tag_ = nullptr;
}

/// New elements whose names the mapping puts in no one namespace join that of their neighbours.
void OutlineRecorder::note_namespace(const Item& item) {
  if (item.kind == Step::Kind::any || item.node->step.names.front().uri) return;
  for (std::uint32_t* context : {&open_.back().context, &open_.back().sibling_context}) {
    if (styles_.context(*context).unbound_uri != tag_->uri)
      *context =
          styles_.context_id({styles_.context(*context).bindings, tag_->uri, styles_.context(*context).listed_uris});
  }
}

void OutlineRecorder::note_attributes(const StartTag& tag, std::span<const Attribute> attributes) {
  for (const auto& [item, occurrence, name] : attributes_) {
    if (outline_[*item].index) note_range(*occurrence, *item, tag.attribute(name->qualified));
  }
  open_.back().has_other_attribute = std::ranges::any_of(attributes, [&](const Attribute& attribute) {
    const XmlName& name = *attribute.name;
    // A value other than the mapping's constant is the document's own data.
    const auto maps_it = [&](const AttributeMatch& match) {
      const std::optional<Constant>& constant = match.item->node->constant;
      const bool is_fixed =
          constant && constant->kind == Constant::Kind::text && outline_[*match.item].column == nullptr;
      return match.name == &name && (!is_fixed || constant->text == attribute.value);
    };
    return std::ranges::none_of(attributes_, maps_it) && (name.uri != xsi_namespace || name.local != "nil") &&
           tag.attribute(name.qualified).end != 0;
  });
}

/// Of several matches, the one that flatten takes its value from counts; otherwise the last.
void OutlineRecorder::note_range(Occurrence& occurrence, const Item& item, const SourceRange& range) const {
  const OutlinePlan::ItemRole& role = outline_[item];
  if (!occurrence.is_outlined || !role.index) return;
  SourceRange& known = occurrence[*role.index];
  const bool is_repeated = known.is_present;
  if (!is_repeated || opens_scope(item) || role.column == nullptr || role.column->many == Field::Many::last)
    known = range;
  known.is_repeated = is_repeated;
}

void OutlineRecorder::before_end_tag() {
  range_ = ends_[next_end_++];
  range_.context = open_.back().context;
  range_.sibling_context = open_.back().sibling_context;
  for (const Match& match : own_matches()) {
    if (opens_scope(*match.item) && match.inner->is_outlined) (*match.inner)[OutlinePlan::own] = range_;
  }
}

void OutlineRecorder::after_end_tag() {
  const auto is_mapped = [](const Match& match) { return match.item->kind != Step::Kind::any; };
  const auto mapped = std::ranges::count_if(own_matches(), is_mapped);
  // Inside an element that may yet fail its predicates, a second match is most likely void.
  range_.is_shared = mapped > 1 && conditions_.empty();
  bool is_other = mapped == 0;
  give_back_styles();
  for (const Match& match : own_matches()) {
    if (!is_placed(match)) continue;
    range_.holds_other_data = holds_other_data(*match.item);
    is_other |= range_.holds_other_data || outline_[*match.item].parent->node->step.is_unnamed();
    note_range(*match.outer, *match.item, range_);
    extend_unnamed_rows(match);
    occurrences_.check_key(*match.outer);
  }
  matches_.resize(open_.back().first_match);
  open_.pop_back();
  open_.back().last_child_end = range_.end;
  open_.back().has_other_child |= is_other;
  if (next_end_ < ends_.size() || next_start_ < starts_.size()) return;
  starts_.clear();
  ends_.clear();
  held_tags_.clear();
  next_start_ = next_end_ = 0;
}

/// Of a row that is not kept, only its place among its siblings is still needed.
void OutlineRecorder::give_back_styles() {
  const OpenElement& element = open_.back();
  const bool is_only_a_row = own_matches().size() == 1 && opens_scope(*own_matches().front().item);
  // While an element is held, the names of the tags that wait have their numbers already.
  const bool has_waiting_tags = next_end_ < ends_.size() || next_start_ < starts_.size();
  if (!is_only_a_row || has_waiting_tags || element.outlines_kept != occurrences_.outlines_kept ||
      element.sibling_context >= element.styles.contexts) {
    return;
  }
  styles_.go_back_to(element.styles);
  range_.context = range_.sibling_context;
  range_.name = 0;
}

bool OutlineRecorder::holds_other_data(const Item& item) const {
  if (opens_scope(item)) return true;
  if (item.content == Item::Content::whole_markup) return false;
  const OpenElement& element = open_.back();
  const bool has_other_text = range_.has_text && !item.held_value() && item.text == nullptr;
  const bool has_other_content = element.has_other_child || range_.has_comment || has_other_text;
  return element.has_other_attribute || (has_other_content && item.content != Item::Content::inner_markup);
}

/// A row of a `$sequence` or `$choice` has no element, and is the stretch that its children fill.
void OutlineRecorder::extend_unnamed_rows(const Match& match) const {
  Occurrence* row = match.outer;
  for (const Item* child = match.item; outline_[*child].parent->node->step.is_unnamed(); row = row->parent) {
    SourceRange last = range_;
    last.last_order = outline_[*child].order;
    child = outline_[*child].parent;
    note_range(*row->parent, *child, last);
    (*row)[OutlinePlan::own] = {.insertion = range_.end,
                                .child_margin = range_.margin,
                                .context = range_.sibling_context,
                                .is_present = true,
                                .has_children = true};
  }
}

}  // namespace xmlmap::building

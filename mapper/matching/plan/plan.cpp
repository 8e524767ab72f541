#include "mapper/matching/plan/plan.hpp"

#include <algorithm>
#include <utility>

#include "mapper/matching/escaped/escaped_plan.hpp"
#include "mapper/matching/xpath/needs.hpp"
#include "model/qname.hpp"
#include "model/support/xml_names.hpp"

namespace xmlmap::flattening {

class PlanCompiler {
 public:
  PlanCompiler(Plan& plan, const Node& tree)
      : plan_(plan), mapping_(plan.mapping_), tree_(tree), needs_(mapping_, tree) {}

  void compile() {
    plan_.scope_levels_.resize(mapping_.scopes.size());
    PlanNode& document = plan_.nodes_.emplace_back();
    document.source = &tree_;
    document.step = tree_.step;
    note_holding(document);
    plan_.projection_ = needs_.projection;
    RowLevel& level = add_level(nullptr, document_scope);
    document.opens = &level;
    add_contents(tree_, document, level);
    for (ScopeId id = 0; id < mapping_.scopes.size(); ++id) {
      if (!mapping_.scopes[id].is_in_tree) add_level(plan_.scope_levels_[mapping_.scopes[id].parent], id);
    }
    settle_coverage();
    refuse_xpath_in_escaped(plan_);
    for (const PlanNode& node : plan_.nodes_) {
      for (const PlanNode* child : node.children) writable(child).is_simple = is_simple(*child, node);
      if (node.children.size() > 32) index_children(writable(&node));
    }
  }

 private:
  /// A compiled node and the level in effect at it.
  struct Site {
    PlanNode* node = nullptr;
    RowLevel* level = nullptr;
  };

  PlanNode& writable(const PlanNode* node) { return plan_.nodes_[node->index]; }
  RowLevel& writable(const RowLevel* level) { return plan_.levels_[level->index]; }

  void note_holding(PlanNode& node) const {
    node.is_held_anyway = needs_.held.contains(node.source);
    node.is_held = node.is_held_anyway || needs_.projected.contains(node.source);
  }

  const Field& add_field(Field field) { return plan_.added_fields_.emplace_back(std::move(field)); }
  const Field& add_flag() { return add_field({.role = Field::Role::present}); }

  RowLevel& add_level(const RowLevel* parent, std::optional<ScopeId> scope) {
    RowLevel& level = plan_.levels_.emplace_back();
    level.index = plan_.levels_.size() - 1;
    level.parent = parent;
    level.ends_plainly = scope.has_value();
    if (!scope) {
      level.table = parent->table;
      return level;
    }
    level.scope = &mapping_.scopes[*scope];
    const auto is_loop = [](const Scope& some) { return some.kind == Scope::Kind::loop; };
    level.table = std::find_if(mapping_.scopes.begin() + *scope, mapping_.scopes.end(), is_loop)->name;
    plan_.scope_levels_[*scope] = &level;
    if (parent == nullptr) add_slot(level, add_flag());
    for (const Field& field : mapping_.fields) {
      if (field.scope != *scope || field.same_as) continue;
      Slot& slot = add_slot(level, field);
      if (field.default_value) slot.default_value = plan_.constants_.copy(*field.default_value);
      if (field.role == Field::Role::present) slot.default_value = boolean_cell(false);
      if (field.required || !slot.default_value.is_null()) level.with_rules.push_back(&slot);
    }
    return level;
  }

  Slot& add_slot(RowLevel& level, const Field& field) {
    Slot& slot = level.slots.emplace_back();
    slot.index = level.width++;
    plan_.slots_[{&level, &field}] = &slot;
    return prepare_to_read(slot, field);
  }

  static Slot& prepare_to_read(Slot& slot, const Field& field) {
    slot.field = &field;
    slot.reader = ValueReader(field.type, {.pattern = field.format});
    slot.many = field.many;
    slot.separator = field.separator;
    if (field.role == Field::Role::present) slot.many = Field::Many::first;
    if (field.role == Field::Role::any) {
      slot.many = Field::Many::join;
      slot.separator = {};
    }
    slot.is_verbatim = field.type.is_verbatim() && !field.trim && field.many != Field::Many::join;
    return slot;
  }

  /// A condition gets a slot for each field of the levels around it that is taken inside it.
  const Slot& slot_for(RowLevel& level, const Field& field) {
    if (const auto known = plan_.slots_.find({&level, &field}); known != plan_.slots_.end()) return *known->second;
    if (field.same_as) {
      const Slot& first = slot_for(level, mapping_.fields[*field.same_as]);
      return prepare_to_read(plan_.further_slots_.emplace_back(first), field);
    }
    Slot& slot = add_slot(level, field);
    slot.passes_to = &slot_for(writable(level.parent), field);
    slot.is_flag = slot.passes_to->is_flag;
    return slot;
  }

  /// Gives the groups around the loop, and the loop or document around those, a flag that it has had a row.
  const Slot& keep_parents_of(const RowLevel& loop) {
    const Field& flag = add_flag();
    std::vector<RowLevel*> parents;
    for (ScopeId id = loop.scope->parent;; id = mapping_.scopes[id].parent) {
      parents.push_back(plan_.scope_levels_[id]);
      if (mapping_.scopes[id].kind != Scope::Kind::group) break;
    }
    for (RowLevel* parent : parents) {
      Slot& slot = add_slot(*parent, flag);
      slot.is_flag = true;
      // A document with no columns has nothing to keep.
      if (parent->parent != nullptr || !parent->scope->fields.empty()) parent->kept.push_back({&loop, &slot});
      parent->ends_plainly = false;
    }
    for (std::size_t i = 0; i + 1 < parents.size(); ++i) {
      plan_.slots_.at({parents[i], &flag})->passes_to = &slot_for(writable(parents[i]->parent), flag);
    }
    return slot_for(writable(loop.parent), flag);
  }

  PlanNode& add_node(PlanNode::Kind kind, Step step, const PlanNode* parent = nullptr) {
    PlanNode& node = plan_.nodes_.emplace_back();
    node.index = plan_.nodes_.size() - 1;
    node.kind = kind;
    node.step = std::move(step);
    if (parent != nullptr) node.order = parent->children.size() + parent->unnamed.size() + (parent->any != nullptr);
    return node;
  }

  PlanNode& add_child(PlanNode& parent, const Step& step, std::uint32_t xpath_counters = 0) {
    const bool is_attribute = step.kind == Step::Kind::attribute;
    PlanNode& node = add_node(is_attribute ? PlanNode::Kind::attribute : PlanNode::Kind::element, step, &parent);
    parent.children.push_back(&node);
    if (const std::uint32_t counters = step.position ? 1 : xpath_counters; counters > 0) {
      node.counter = std::exchange(parent.counters, parent.counters + counters);
    }
    if (step.kind == Step::Kind::descendant) {
      PlanNode& carrier = add_node(PlanNode::Kind::carrier, {.names = {{.local = "*"}}});
      carrier.children = {&node, &carrier};
      carrier.counters = parent.counters;
      carrier.order = node.order;
      carrier.repeats = true;
      parent.children.push_back(&carrier);
    }
    return node;
  }

  PlanNode& add_path(PlanNode& from, std::span<const Step> steps) {
    return steps.empty() ? from : add_path(add_child(from, steps.front()), steps.subspan(1));
  }

  void add_requirement(PlanNode& node, RowLevel& condition, const Clause& clause) {
    const Slot& flag = add_slot(condition, add_flag());
    condition.requirements.push_back({&flag, !clause.is_negated});
    for (const NodeTest& test : clause.tests) {
      const Take::What what = test.kind == NodeTest::Kind::exists ? Take::What::present : Take::What::text;
      add_path(node, test.path).takes.push_back({what, &flag, &test});
    }
  }

  /// Adds the element's node, behind a condition if its predicates need its content or XPath keeps values at it.
  Site add_element(const Node& source, PlanNode& parent, RowLevel& outer) {
    const auto streamed = needs_.filters.find(&source);
    const bool asks_xpath = streamed == needs_.filters.end();
    const Filter& filter = plan_.filters_.emplace_back(asks_xpath ? Filter() : streamed->second);
    Step step = source.step;
    step.position = filter.position;
    PlanNode& node = add_child(parent, step, needs_.counters[&source]);
    node.source = &source;
    node.asks_xpath = asks_xpath;
    node.has_projected_predicates = needs_.projected_predicates.contains(&source);
    note_holding(node);
    node.repeats = source.opens_scope;
    // A step that builds has keys for all that its predicate tests.
    if (asks_xpath && !source.has_condition) note_names_in(source.step.xpath);
    if (!source.step.predicates().empty()) node.family = node.index;
    std::vector<const Clause*> late;
    for (const Clause& clause : filter.clauses) {
      (clause.is_decided_by_start_tag() ? node.attribute_clauses : late).push_back(&clause);
    }
    const bool is_root = &parent == &plan_.document() && source.step.kind == Step::Kind::child;
    if (late.empty() && (!needs_.anchors.contains(&source) || source.opens_scope || is_root)) return {&node, &outer};

    RowLevel& condition = add_level(&outer, std::nullopt);
    node.opens = &condition;
    condition.is_in_doubt = !late.empty();
    plan_.has_doubts_ |= condition.is_in_doubt;
    for (const Clause* clause : late) add_requirement(node, condition, *clause);
    PlanNode& guarded = add_node(PlanNode::Kind::element, source.step);
    node.guarded = &guarded;
    return {&guarded, &condition};
  }

  void add(const Node& source, PlanNode& parent, RowLevel& outer) {
    if (source.step.kind == Step::Kind::text) return add_takes(source, parent, outer);
    if (source.step.kind == Step::Kind::any) {
      PlanNode& any = add_node(PlanNode::Kind::element, source.step, &parent);
      any.source = &source;
      any.repeats = true;
      parent.any = &any;
      return add_takes(source, any, outer);
    }
    Site site{nullptr, &outer};
    if (source.step.is_unnamed()) {
      site.node = &add_node(PlanNode::Kind::unnamed, source.step, &parent);
      parent.unnamed.push_back(site.node);
    } else {
      site = add_element(source, parent, outer);
    }
    PlanNode& node = *site.node;
    node.source = &source;
    if (source.like) {
      node.opens = plan_.scope_levels_[source.scope];
      node.shape = loop_nodes_.at(source.scope);
      return;
    }
    if (source.opens_scope) {
      node.opens = site.level = &add_level(site.level, source.scope);
      site.level->may_nest = may_nest_ |= site.level->scope->enclosing_row.has_value();
      loop_nodes_[source.scope] = &node;
      if (site.level->scope->keep_parent) node.parent_flag = &keep_parents_of(*site.level);
    }
    add_contents(source, node, *site.level);
  }

  void add_contents(const Node& source, PlanNode& node, RowLevel& level) {
    sites_[&source] = {&node, &level};
    add_takes(source, node, level);
    const bool may_nest = may_nest_;
    for (const Node& child : source.children) {
      may_nest_ = may_nest || child.step.kind == Step::Kind::descendant;
      add(child, node, level);
    }
    node.has_qname_attribute = std::ranges::any_of(node.children, [](const PlanNode* child) {
      return child->kind == PlanNode::Kind::attribute && std::ranges::any_of(child->takes, &Take::is_qname);
    });
  }

  void add_takes(const Node& source, PlanNode& node, RowLevel& level) {
    for (const FieldId id : source.fields) {
      const Field& field = mapping_.fields[id];
      const auto streamed = needs_.streamed.find(id);
      const bool is_alias = streamed != needs_.streamed.end();
      node.takes.push_back({is_alias ? Take::What::alias : what_is_taken(field, source.step), &slot_for(level, field)});
      if (field.role == Field::Role::value && mapping_.has_column_inside_too(source))
        node.takes.back().what = Take::What::own_text;
      node.takes.back().is_qname = holds_qnames(mapping_, field, source.step);
      node.takes.back().is_projected = needs_.projected_fields.contains(&field);
      is_alias ? add_alias(field, streamed->second) : note_names_in(field.xpath);
    }
    if (source.is_escaped) node.takes.push_back({.what = Take::What::own_text, .is_escaped = true});
    // A key that says nothing at all names its text on purpose.
    const bool is_bare =
        source.fields.empty() && source.children.empty() && !source.opens_scope && !source.required_by_schema;
    if (source.has_fixed_value && !source.is_ignored) {
      node.fixed_value = &source.constant->text;
    } else {
      node.takes_value |= is_bare || source.constant;
    }
    if (source.constant && source.constant->stated) {
      const Field& field = mapping_.fields[*source.constant->stated];
      node.takes.push_back({what_is_taken(field, source.step), &slot_for(level, field)});
    }
  }

  void add_alias(const Field& field, const XPathNeeds::Streamed& path) {
    const Site anchor = sites_.at(path.anchor);
    Slot& source = add_slot(*anchor.level, add_field(field));
    source.many = path.takes_first ? Field::Many::first : Field::Many::refuse;
    add_path(*anchor.node, path.steps).takes.push_back({Take::What::text, &source});
    RowLevel& owner = *plan_.scope_levels_[field.scope];
    owner.aliases.push_back({slot_for(owner, field).index, {anchor.level, source.index}});
  }

  /// Function names and words in literals are taken too, which can only keep a name out of the summary.
  void note_names_in(std::string_view xpath) {
    while (!xpath.empty()) {
      const std::string_view name = leading_name(xpath);
      if (!name.empty()) plan_.names_in_xpath_.emplace(name.substr(name.rfind(':') + 1));
      xpath.remove_prefix(name.empty() ? leading_character(xpath).size() : name.size());
    }
  }

  /// Each node comes after those around it.
  void settle_coverage() {
    plan_.nodes_.front().is_ignored = tree_.is_ignored;
    for (PlanNode& node : plan_.nodes_) {
      const auto takes_text = [](const Take& take) {
        using enum Take::What;
        return take.what == text || take.what == own_text || take.what == xml || take.what == inner_xml ||
               take.what == xpath;
      };
      node.takes_value |= std::ranges::any_of(node.takes, takes_text) ||
                          (node.kind == PlanNode::Kind::attribute && node.fixed_value == nullptr);
      std::vector<const PlanNode*> inside = node.children;
      inside.insert(inside.end(), node.unnamed.begin(), node.unnamed.end());
      if (node.guarded != nullptr) inside.push_back(node.guarded);
      for (const PlanNode* inner : inside) {
        PlanNode& child = writable(inner);
        if (!child.has_predicate()) child.family = node.family;
        child.rows_around = node.rows_around + (child.opens != nullptr && child.opens->scope != nullptr);
        child.is_ignored = child.source != nullptr ? child.source->is_ignored : node.is_ignored;
      }
    }
    const auto is_watched_way = [](const PlanNode& node) {
      return node.kind == PlanNode::Kind::carrier && !node.is_ignored;
    };
    if (std::ranges::any_of(plan_.nodes_, is_watched_way)) carry_ignoring_down();
  }

  /// A `//name` looks into ignored branches too, so these need a match at every depth to say that they are ignored.
  void carry_ignoring_down() {
    for (std::size_t index = 0, end = plan_.nodes_.size(); index < end; ++index) {
      PlanNode& node = plan_.nodes_[index];
      if (!node.is_ignored || node.kind != PlanNode::Kind::element || node.guarded != nullptr) continue;
      PlanNode& carrier = add_node(PlanNode::Kind::carrier, {.names = {{.local = "*"}}});
      carrier.children = {&carrier};
      carrier.family = node.family;
      carrier.is_ignored = true;
      node.children.push_back(&carrier);
    }
  }

  static Take::What what_is_taken(const Field& field, const Step& step) {
    switch (field.role) {
      case Field::Role::name:
        return Take::What::name;
      case Field::Role::namespace_uri:
        return Take::What::namespace_uri;
      case Field::Role::position:
        return Take::What::position;
      case Field::Role::present:
        return Take::What::present;
      case Field::Role::file:
        return Take::What::file;
      case Field::Role::line:
        return Take::What::line;
      case Field::Role::xpath:
        return Take::What::xpath;
      case Field::Role::value:
      case Field::Role::any:
      case Field::Role::stated:
      // No node has the rest.
      case Field::Role::row_number:
      case Field::Role::enclosing_row:
      case Field::Role::kept:
      case Field::Role::computed:
      case Field::Role::input:
      case Field::Role::summary_key:
      case Field::Role::total:
      case Field::Role::number:
      case Field::Role::derived:
      case Field::Role::document_id:
        break;
    }
    if (step.kind == Step::Kind::text) return Take::What::own_text;
    if (!field.type.is_markup() || !step.is_element()) return Take::What::text;
    return field.type.kind == TypeKind::xml ? Take::What::xml : Take::What::inner_xml;
  }

  static void index_children(PlanNode& node) {
    for (std::uint32_t index = 0; index < node.children.size(); ++index) {
      for (const NameTest& name : node.children[index]->step.names) node.children_by_name.emplace(name.local, index);
    }
  }

  static bool is_simple(const PlanNode& node, const PlanNode& parent) {
    const bool has_predicate = !node.step.values.empty() || node.step.position || !node.step.xpath.empty();
    const bool takes_text = node.takes.size() == 1 && node.takes[0].what == Take::What::text && !node.takes[0].test &&
                            !node.takes[0].is_qname;
    return !has_predicate && (node.takes.empty() || takes_text) && node.shape == &node && node.guarded == nullptr &&
           node.parent_flag == nullptr && node.any == nullptr && node.counters == 0 && node.unnamed.empty() &&
           parent.kind != PlanNode::Kind::unnamed && !node.is_held && !node.has_qname_attribute;
  }

  Plan& plan_;
  const Mapping& mapping_;
  const Node& tree_;
  XPathNeeds needs_;
  std::map<const Node*, Site> sites_;
  std::map<ScopeId, const PlanNode*> loop_nodes_;
  bool may_nest_ = false;  ///< there is a `//` or a recursion on the way to the node being added
};

Plan::Plan(const Mapping& mapping, const Node& tree) : mapping_(mapping) { PlanCompiler(*this, tree).compile(); }

std::optional<std::string> Plan::default_namespace() const {
  const std::vector<Namespaces::Binding>& bindings = mapping_.namespaces.bindings;
  const auto found = std::ranges::find(bindings, "", &Namespaces::Binding::prefix);
  return found == bindings.end() ? std::nullopt : std::optional(found->uri);
}

Location Plan::location_of(FieldId field) const {
  const RowLevel* level = scope_levels_[mapping_.fields[field].scope];
  return {level, slots_.at({level, &mapping_.fields[field]})->index};
}

}  // namespace xmlmap::flattening

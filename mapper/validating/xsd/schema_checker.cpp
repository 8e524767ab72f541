// The short way for the usual element, and checking the children of an element apart.

#include "mapper/validating/xsd/schema_checker.hpp"

#include <utility>

#include "io/xml/characters.hpp"
#include "io/xml/scanner/tag_tree.hpp"
#include "mapper/validating/xsd/asserting_checker.hpp"
#include "model/support/limit_errors.hpp"

namespace xmlmap::validating {
namespace {

class SchemaCheck final : public Check {
 public:
  explicit SchemaCheck(std::shared_ptr<const Schema> schema) : schema_(std::move(schema)) {
    if (const std::optional<Error>& mistake = schema_->mistake) {
      throw Error(
          ErrorCode::mapping, mistake->place(), "the schema cannot be used: " + mistake->cause(),
          mistake->hint().empty() ? "correct it; build --no-validate still writes in its order" : mistake->hint());
    }
    document_.content.parts = {{.kind = Particle::Kind::wildcard, .wildcard = {.check = Wildcard::Check::strict}}};
  }

  [[nodiscard]] std::unique_ptr<Checker> make_checker(const CheckOptions& options) const override {
    if (schema_->tests) return std::make_unique<AssertingChecker>(*schema_, document_, options);
    return std::make_unique<SchemaChecker>(*schema_, document_, options);
  }

 private:
  std::shared_ptr<const Schema> schema_;
  ElementType document_;
};

}  // namespace

std::unique_ptr<Check> schema_check(std::shared_ptr<const Schema> schema) {
  return std::make_unique<SchemaCheck>(std::move(schema));
}

SchemaChecker::SchemaChecker(const Schema& schema, const ElementType& document, CheckOptions options)
    : schema_(schema), document_(document), options_(std::move(options)), book_(schema), tracker_(options_, faults) {
  reading_.resolve_prefix = [this](std::string_view prefix) { return namespace_of(*value_tag_, prefix); };
}

void SchemaChecker::start_document(const std::string& source) {
  source_ = source;
  is_inside_ = wants_text_ = false;
  faults.clear();
  tracker_.start_document();
  top_ = frames_.data();
  TypeRules& rules = book_.rules_of(document_);
  *top_ = {.rules = &rules, .state = {.place = rules.first_state}};
}

[[gnu::always_inline]] inline bool SchemaChecker::has_plain_attributes(const TypeRules& rules,
                                                                       std::span<const Attribute> attributes) {
  std::size_t required = 0;
  for (const Attribute& attribute : attributes) {
    const auto* const rule = static_cast<const AttributeRule*>(attribute.name->check_memo);
    if (rule == nullptr || rule->owner != &rules || rule->plain_value == nullptr) return false;
    if (rule->plain_value->check(attribute.value, reading_) != TypeFailure::none) return false;
    required += rule->is_required ? 1 : 0;
  }
  return required == rules.required_attributes && !rules.has_preset_references;
}

void SchemaChecker::leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                         const XmlPosition& position) {
  Frame& parent = *top_;
  const auto* const child = static_cast<const ChildRule*>(tag.check_memo);
  value_tag_ = &tag;
  if (child != nullptr && child->parent == parent.rules && child->plain_value != nullptr &&
      !tracker_.is_watching(parent.first_watch, tag) && has_plain_attributes(*child->rules, attributes) &&
      child->plain_value->check(content, reading_) == TypeFailure::none && move_plainly(parent, *child)) [[likely]] {
    return;
  }
  start(tag, attributes, position);
  if (!content.empty()) text(content);
  end(tag, position);
}

void SchemaChecker::start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) {
  Frame& parent = *top_;
  const auto* const child = static_cast<const ChildRule*>(tag.check_memo);
  value_tag_ = &tag;
  position_ = &position;
  if (child == nullptr || child->parent != parent.rules || child->rules == nullptr ||
      !has_plain_attributes(*child->rules, attributes) || !move_plainly(parent, *child)) [[unlikely]] {
    return start_fully(tag, attributes, position);
  }
  const bool is_watched = tracker_.is_watching(parent.first_watch, tag);
  push(&tag, child->rules, child->usual.element, offset_of(position));
  if (is_watched) track(attributes);
}

void SchemaChecker::track(std::span<const Attribute> attributes) {
  attributes_ = attributes;
  top_->is_tracked = true;
  top_->is_field = tracker_.start(tracked_element(), top_[-1].first_watch, *this);
}

void SchemaChecker::text(std::string_view piece) {
  Frame& frame = *top_;
  if (frame.text == TextRule::anything || frame.has_faulty_content) return;
  if (frame.text == TextRule::value) {
    text_ += piece;
    if (text_.size() > options_.limits.value_bytes) throw too_long(options_.limits, {source_});
  } else if (frame.text == TextRule::nothing || !is_blank(piece)) {
    if (is_inside_) throw NeedsOrder();
    // It is reported at the end tag, since a line is known only at tags.
    frame.has_stray_text = frame.has_faulty_content = true;
  }
}

void SchemaChecker::end(const Tag& tag, const XmlPosition& position) {
  check_end(tag, position);
  pop(tag);
}

std::optional<std::string> SchemaChecker::context_at(std::size_t depth) const {
  if (depth == 0 || frames_.data() + depth > top_) return std::nullopt;
  const Frame& frame = frames_[depth];
  if (frame.text == TextRule::value || frame.text == TextRule::nothing) return std::nullopt;
  ByteBuffer bytes;
  append_address(bytes, frame.rules != nullptr ? &frame.rules->type : nullptr);
  tracker_.pack(bytes, depth, frame.first_watch,
                &frame == top_ ? tracker_.watch_count() : frames_[depth + 1].first_watch);
  return std::string(bytes.view());
}

void SchemaChecker::start_inside(const std::string& context) {
  RawReader reader(context.data());
  const auto* const type = read_address<ElementType>(reader);
  TypeRules* const rules = type != nullptr ? &book_.rules_of(*type) : nullptr;
  tracker_.start_inside(reader);
  is_inside_ = true;
  wants_text_ = false;
  outer_children_.clear();
  top_ = frames_.data();
  *top_ = {.rules = rules,
           .text = rules != nullptr ? rules->text : TextRule::anything,
           .state = {.place = ContentState::in_counts}};
}

std::unique_ptr<Checker::Run> SchemaChecker::take_run(std::size_t children) {
  auto run = std::make_unique<ChildRun>();
  std::string_view keys = tracker_.set_aside().view();
  if (children < outer_children_.size()) {
    keys = keys.substr(0, outer_children_[children].keys_before);
    outer_children_.resize(children);
  }
  run->children = outer_children_;
  run->keys.append(keys);
  return run;
}

bool SchemaChecker::adopt(const Run& run) {
  const auto& taken = static_cast<const ChildRun&>(run);
  Frame& frame = *top_;
  ContentState state = frame.state;
  // The rules of the run are those of another thread, which changes all of them but their names.
  const ChildRule* theirs = nullptr;
  ChildRule* own = nullptr;
  for (const OuterChild& child : taken.children) {
    if (std::exchange(theirs, child.rule) != child.rule) own = &book_.child_of(*frame.rules, theirs->name);
    if (const std::uint16_t next = own->moves[state.place]; next != ChildRule::unknown_move) {
      state.place = next;
    } else if (const auto assessment = step(*frame.rules, state, *own);
               !assessment || !assessment->is_like(own->usual)) {
      return false;
    }
  }
  frame.state = std::move(state);
  tracker_.adopt(taken.keys.view());
  return true;
}

}  // namespace xmlmap::validating

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/validating/check.hpp"
#include "mapper/validating/xsd/identity_tracker.hpp"
#include "mapper/validating/xsd/type_rules.hpp"
#include "model/schema/types/simple_type.hpp"

namespace xmlmap::validating {

/// Validates against XSDs or a DTD, and goes on after a fault. Memory: the longest text, and `CheckOptions::memory`.
///
/// The usual element takes a short way: its tag remembers its rule, the rule remembers where the parent's content model
/// goes next, and its values pass. On anything else the short way changes nothing, and the full way starts afresh.
class SchemaChecker : public Checker, private IdentityTracker::Attributes {
 public:
  /// `document` is a type whose one child is the root. It and `schema` must outlive the checker.
  SchemaChecker(const Schema& schema, const ElementType& document, CheckOptions options);

  void start_document(const std::string& source) override;
  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override;
  void text(std::string_view piece) override;
  void end(const Tag& tag, const XmlPosition& position) override;
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position) override;

  [[nodiscard]] std::optional<std::string> context_at(std::size_t depth) const override;
  void start_inside(const std::string& context) override;
  [[nodiscard]] std::unique_ptr<Run> take_run(std::size_t children) override;
  [[nodiscard]] bool adopt(const Run& run) override;

 protected:
  /// An open element, or the document.
  struct Frame {
    TypeRules* rules = nullptr;  ///< null if its content is not checked
    const ElementDeclaration* element = nullptr;
    const Tag* tag = nullptr;
    std::uint64_t offset = 0;
    std::uint32_t first_watch = 0;
    TextRule text = TextRule::anything;
    bool is_tracked = false;  ///< the identity tracker has heard of it
    bool is_field = false;
    bool is_nil = false;
    bool has_faulty_content = false;  ///< so its text is not judged, or not again
    bool has_stray_text = false;
    /// The child that was last refused, and the place at which that happened.
    const ChildRule* refused = nullptr;
    std::uint32_t refused_at = 0;
    ContentState state;
  };
  /// A child of the element that `start_inside` started in.
  struct OuterChild {
    const ChildRule* rule = nullptr;
    std::size_t keys_before = 0;
  };
  struct ChildRun final : Run {
    std::vector<OuterChild> children;
    ByteBuffer keys;
  };

  /// The type of the element that was just started, if its declaration has alternatives.
  virtual const ElementType& alternative_for(const ElementDeclaration& element,
                                             std::span<const Attribute> /*attributes*/) {
    return *element.type;
  }
  /// The two halves of `end`.
  void check_end(const Tag& tag, const XmlPosition& position);
  void pop(const Tag& tag);

  // schema_checker.cpp
  Frame& push(const Tag* tag, TypeRules* rules, const ElementDeclaration* element, std::uint64_t offset);
  [[nodiscard]] std::uint64_t offset_of(const XmlPosition& position) const {
    return options_.traces_faults ? position.extent().begin : 0;
  }
  [[nodiscard]] bool has_plain_attributes(const TypeRules& rules, std::span<const Attribute> attributes);
  [[nodiscard]] bool move_plainly(Frame& parent, const ChildRule& child);
  void track(std::span<const Attribute> attributes);

  // schema_checker_content.cpp
  void start_fully(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position);
  void end_fully(const Tag& tag);
  [[nodiscard]] static std::optional<Assessment> step(TypeRules& rules, ContentState& state, ChildRule& child);
  [[nodiscard]] Assessment place_child(const Tag& tag);
  void report_gaps(const ContentAutomaton::Gaps& gaps, const Tag* next);
  void refuse_child(const Tag& tag, const ChildRule& child);
  void refuse_undeclared(const Tag& tag);
  [[nodiscard]] const ElementType* named_type(std::string_view name, const ElementDeclaration* element,
                                              const ElementType& declared);
  void take_nil(std::string_view value);

  // schema_checker_values.cpp
  void check_attributes(std::span<const Attribute> attributes);
  [[nodiscard]] const AttributeDeclaration* declaration_of(const XmlName& name, bool reports);
  void check_text();
  void check_value(const SimpleType& type, std::string_view text, const PresetValue* fixed, std::string_view attribute,
                   FieldValue* field);
  std::size_t find(const IdentityConstraint::NameTest& test, FieldValue& value) override;
  [[nodiscard]] IdentityTracker::Element tracked_element() const;
  /// Adds a fault of the innermost element.
  Fault& report(Fault::Kind kind, std::string cause, std::string cure);

  const Schema& schema_;
  const ElementType& document_;
  CheckOptions options_;
  RuleBook book_;
  IdentityTracker tracker_;
  ValueReading reading_;
  std::string source_;

  std::vector<Frame> frames_ = std::vector<Frame>(16);  ///< those past `top_` wait to be used again
  Frame* top_ = frames_.data();
  const Tag* value_tag_ = nullptr;  ///< whose prefixes the value being checked has
  const XmlPosition* position_ = nullptr;
  std::span<const Attribute> attributes_;
  std::string text_;
  FieldValue field_;
  std::uint64_t fault_count_ = 0;  ///< of all that `report` has added

  bool is_inside_ = false;  ///< since `start_inside`
  std::vector<OuterChild> outer_children_;
};

[[gnu::always_inline]] inline SchemaChecker::Frame& SchemaChecker::push(const Tag* tag, TypeRules* rules,
                                                                        const ElementDeclaration* element,
                                                                        std::uint64_t offset) {
  if (top_ == &frames_.back()) [[unlikely]] {
    const std::size_t size = frames_.size();
    frames_.resize(2 * size);
    top_ = &frames_[size - 1];
  }
  Frame& frame = *++top_;
  frame.rules = rules;
  frame.element = element;
  frame.tag = tag;
  frame.offset = offset;
  frame.first_watch = tracker_.watch_count();
  frame.text = rules != nullptr ? rules->text : TextRule::anything;
  frame.is_tracked = frame.is_field = frame.is_nil = frame.has_faulty_content = frame.has_stray_text = false;
  frame.refused = nullptr;
  frame.state.place = rules != nullptr ? rules->first_state : ContentState::in_counts;
  frame.state.counts.clear();
  text_.clear();
  wants_text_ = frame.text == TextRule::value || frame.text == TextRule::nothing;
  return frame;
}

/// Takes a child into the parent's content, if that gives it its usual assessment and no fault.
[[gnu::always_inline]] inline bool SchemaChecker::move_plainly(Frame& parent, const ChildRule& child) {
  if (const std::uint16_t next = child.moves[parent.state.place]; next != ChildRule::unknown_move) [[likely]] {
    parent.state.place = next;
    return true;
  }
  if (!is_inside_ || &parent != frames_.data() || child.candidates.empty()) return false;
  outer_children_.push_back({.rule = &child, .keys_before = tracker_.set_aside().size()});
  return true;
}

[[gnu::always_inline]] inline void SchemaChecker::check_end(const Tag& tag, const XmlPosition& position) {
  const Frame& frame = *top_;
  position_ = &position;
  if (frame.text == TextRule::value || frame.has_faulty_content || frame.is_field || frame.rules == nullptr ||
      !frame.rules->content.may_end_at(frame.state.place)) [[unlikely]] {
    end_fully(tag);
  }
}

[[gnu::always_inline]] inline void SchemaChecker::pop(const Tag& tag) {
  if (top_->is_tracked) tracker_.end(tag, top_ - frames_.data(), top_->first_watch, field_);
  --top_;
  wants_text_ = false;
  if (top_ == frames_.data() && !is_inside_) tracker_.end_document();
}

}  // namespace xmlmap::validating

#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "io/packing.hpp"
#include "mapper/validating/xsd/key_log.hpp"

namespace xmlmap::validating {

/// A context names the parts of the schema, which all threads share, by their addresses.
inline void append_address(ByteBuffer& out, const void* part) { append_raw(out, part); }
template <class Part>
[[nodiscard]] const Part* read_address(RawReader& reader) {
  return static_cast<const Part*>(reader.raw<const void*>());
}

/// The value that a field of an identity constraint found.
struct FieldValue {
  enum class State { absent, present, nil, invalid, not_simple };
  State state = State::absent;
  std::string key;   ///< see `ValueReading`
  std::string text;  ///< for messages
};

/// Follows the selectors and fields of `xs:key`, `xs:unique` and `xs:keyref` through a document, and compares their
/// values and the IDs. It needs to hear only of elements that it `is_watching` for, or that have constraints.
class IdentityTracker {
 public:
  /// The element that has started.
  struct Element {
    const Tag& tag;
    const ElementDeclaration* declaration = nullptr;
    std::uint32_t depth = 0;
    std::uint64_t offset = 0;
    const XmlPosition& position;
  };
  /// Gives the attributes of that element, defaults included.
  class Attributes {
   public:
    /// Returns how many pass the test, and sets `value` to that of one.
    virtual std::size_t find(const IdentityConstraint::NameTest& test, FieldValue& value) = 0;

   protected:
    ~Attributes() = default;
  };

  /// The arguments must outlive it.
  IdentityTracker(const CheckOptions& options, std::vector<Fault>& faults);

  void start_document();
  void end_document();

  /// The paths being followed are kept on a stack. An element's own start at the size that it had before the element.
  [[nodiscard]] std::uint32_t watch_count() const { return watches_.size(); }
  /// True if a child with this tag matters to the watches from `first` on.
  [[nodiscard]] bool is_watching(std::uint32_t first, const Tag& tag) const {
    return first < watches_.size() && matters_to_watches(first, tag);
  }

  /// Returns whether a field wants the element's value, which `end` must then be given.
  bool start(const Element& element, std::uint32_t first_of_parent, Attributes& attributes);
  void end(const Tag& tag, std::uint32_t depth, std::uint32_t first_watch, const FieldValue& value);
  /// `attribute` is empty for an ID in the element's text.
  void add_identifier(const Element& element, std::string_view attribute, std::string_view name, bool is_reference);

  // For checking the children of an element apart; see `Checker`. The entries for scopes around them are set aside.
  void pack(ByteBuffer& out, std::uint32_t depth, std::uint32_t first_watch, std::uint32_t end_watch) const;
  void start_inside(RawReader& reader);
  [[nodiscard]] ByteBuffer& set_aside() { return set_aside_; }
  void adopt(std::string_view set_aside);

 private:
  static constexpr std::uint32_t no_field = UINT32_MAX;

  /// A path that is being followed.
  struct Watch {
    const IdentityConstraint* constraint = nullptr;
    const IdentityConstraint::Path* path = nullptr;
    std::uint32_t step = 0;    ///< how many of its steps have matched
    std::uint32_t target = 0;  ///< the scope of a selector, or the selection of a field
    std::uint32_t field = no_field;

    [[nodiscard]] bool stays() const { return step == 0 && path->starts_at_any_depth; }
  };
  /// An open element that has constraints. The first is the document, for IDs.
  struct Scope {
    const ElementDeclaration* element = nullptr;
    std::uint32_t depth = 0;
    KeyLog log;
  };
  /// An open element that a selector found.
  struct Selection {
    struct Field {
      FieldValue value;
      std::size_t matches = 0;
      std::uint64_t last_element = 0;
      const IdentityConstraint::Path* last_path = nullptr;
    };
    KeyEntry::Head head;
    std::uint32_t scope = 0;
    std::uint32_t depth = 0;
    std::vector<Field> fields;
  };
  /// An open element that a field found.
  struct Capture {
    std::uint32_t selection = 0;
    std::uint32_t field = 0;
    std::uint32_t depth = 0;
  };

  [[nodiscard]] bool matters_to_watches(std::uint32_t first, const Tag& tag) const;
  void reset();
  void open_scope(const ElementDeclaration* element, std::uint32_t depth);
  void select(const Watch& watch, const Element& element);
  void find_field(const Watch& watch, const Element& element, Attributes& attributes);
  [[nodiscard]] bool is_complete(const Selection& selection, const Tag& tag);
  void finish(const Selection& selection);
  void log(std::uint32_t scope, const KeyEntry::Head& head, std::string_view key, std::string_view note);
  void close_scope(const Tag* tag);

  const CheckOptions& options_;
  std::vector<Fault>& faults_;
  std::vector<Watch> watches_;
  // Those past the counts wait to be used again.
  std::vector<Scope> scopes_;
  std::uint32_t scope_count_ = 0;
  std::vector<Selection> selections_;
  std::uint32_t selection_count_ = 0;
  std::vector<Capture> captures_;
  std::uint64_t elements_ = 0;

  std::uint32_t outer_scopes_ = 0;
  std::uint32_t outer_selections_ = 0;
  ByteBuffer set_aside_;
  ByteBuffer entry_;
  std::string key_;
  std::string note_;
};

/// A repeated key or a dangling reference in words. `scope` is the path of the element that has the constraint.
[[nodiscard]] Fault identity_fault(KeyEntry entry, const KeyEntry* other, const std::string& scope, bool names_lines);
/// The local names on a field's path, with @ before an attribute's.
[[nodiscard]] std::vector<std::string> names_of(const IdentityConstraint::Field& field);

}  // namespace xmlmap::validating

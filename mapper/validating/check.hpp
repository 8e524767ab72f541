#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/xml/events.hpp"
#include "mapper/validate.hpp"
#include "model/error.hpp"

// The one interface for checks on a document. Flatten, build, append and validate know no other.

namespace xmlmap::validating {

class WarningLog;

/// One way in which a document fails a check.
struct Fault {
  enum class Kind {
    value,       ///< of an attribute, or of the element's text
    missing,     ///< the element lacks an attribute or a child
    unexpected,  ///< the element or attribute may not stand here
    repeated,    ///< a key or ID that an earlier element has
    dangling,    ///< a reference to a key or ID that no element has
    assertion,   ///< the element fails an xs:assert, which its end tag shows
    rule,        ///< of a rule set, which reports all of a document's at its end, in document order
  };

  Kind kind = Kind::value;
  std::uint64_t line = 0;
  std::string path;       ///< of the element, as XPath: /Document/Stmt/Amt
  std::string attribute;  ///< as it is written; empty if the fault is the element's
  std::string cause;      ///< expected a whole number, found "x"
  std::string cure;
  std::string value;  ///< the text at fault, if there is one
  /// Local names. For a missing child, those that it may start with; for a key, the steps to its field; for a rule,
  /// the steps to the only node that it tests, if there is one, where "." is the element itself.
  std::vector<std::string> names;

  std::string rule;  ///< the id of the assertion, whose text is the `cause`
  Finding::Level level = Finding::Level::error;
  std::vector<std::string> diagnostics;
  std::uint32_t owner = 0;  ///< what `Checker::owner` was when the element started

  /// With `CheckOptions::traces_faults`: where in the document the element starts, and its parent, and the tag that
  /// showed the fault.
  std::uint64_t offset = 0;
  std::uint64_t parent_offset = 0;
  std::uint64_t seen_at = 0;

  [[nodiscard]] bool is_of_identity() const { return kind == Kind::repeated || kind == Kind::dangling; }
  [[nodiscard]] bool is_missing_child() const { return kind == Kind::missing && attribute.empty(); }
  [[nodiscard]] std::string full_path() const { return attribute.empty() ? path : path + "/@" + attribute; }
  [[nodiscard]] bool is_error() const { return level == Finding::Level::error; }
  [[nodiscard]] Finding finding(const std::string& source) const;
  /// The cause, after the end of the path: `Id/IBAN: expected …`; for a rule, after its id.
  [[nodiscard]] std::string brief() const;
};

struct CheckOptions {
  Limits limits;
  std::size_t memory = std::size_t{256} << 20;  ///< keys and IDs beyond it wait on disk
  std::filesystem::path temp_dir;
  /// For a caller that will drop the elements at fault. Faults then have offsets, and a reference dangles too if it
  /// leads to an element whose own reference does. Not for a document that libxml2 reads.
  bool traces_faults = false;
  bool writes_svrl = false;  ///< into `Checker::svrl`

  [[nodiscard]] static CheckOptions of(const RunOptions& run) {
    return {.limits = run.limits, .memory = run.memory, .temp_dir = run.temp_dir};
  }
  /// For a run whose rows need most of its memory.
  [[nodiscard]] static CheckOptions beside_rows(const RunOptions& run) {
    return {.limits = run.limits, .memory = run.memory / 4, .temp_dir = run.temp_dir};
  }
};

/// A checker that started inside an element throws this at a fault, and at whatever needs what came before. The child
/// that it was reading is then left to the checker that reads the document in order.
class NeedsOrder : public Error {
 public:
  NeedsOrder() : Error(ErrorCode::data, {}, "this part of the document must be checked in order") {}
};

/// Checks the documents whose events it is given, one after another. One thread at a time.
///
/// It may let other checkers read runs of an element's children ahead, as io/xml/read_ahead.hpp describes.
class Checker : public XmlHandler {
 public:
  /// What a checker learnt from some children, and has left to settle in order.
  struct Run {
    virtual ~Run() = default;
  };

  /// `source` is for messages.
  virtual void start_document(const std::string& source) = 0;
  /// For `start`, `text` (which may be empty) and `end` in one call.
  virtual void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                    const XmlPosition& position) = 0;
  /// False while white space between tags need not be reported.
  [[nodiscard]] bool wants_text() const { return wants_text_; }
  /// True if it judges a document only at its end, and so lets no other checker read ahead.
  [[nodiscard]] bool holds_documents() const { return holds_documents_; }

  /// Bytes for `start_inside` that say all that the children of the open element at `depth` depend on. Nothing if
  /// they cannot be checked apart.
  [[nodiscard]] virtual std::optional<std::string> context_at(std::size_t depth) const = 0;
  virtual void start_inside(const std::string& context) = 0;
  /// After `start_inside`: the outcome of the first `children`, which are complete. It needs this checker to last.
  [[nodiscard]] virtual std::unique_ptr<Run> take_run(std::size_t children) = 0;
  /// Goes on as if it had read those children itself. False, with nothing changed, if it must do so after all.
  [[nodiscard]] virtual bool adopt(const Run& run) = 0;

  /// Each event adds those that it shows. The caller takes them out.
  std::vector<Fault> faults;
  /// Likewise, what the standard's report says on the rules.
  std::string svrl;
  /// For a checker that holds documents: the caller's number for the element that starts next, which faults give back.
  std::uint32_t owner = 0;

 protected:
  bool wants_text_ = false;
  bool holds_documents_ = false;
};

/// What documents are checked against. Immutable; threads share it.
class Check {
 public:
  virtual ~Check() = default;
  /// The check must outlive the checker, and a reader's tags must meet only one checker.
  [[nodiscard]] virtual std::unique_ptr<Checker> make_checker(const CheckOptions& options) const = 0;
  /// All that its rule sets have read so far: their own files, their includes, and what `document()` names.
  [[nodiscard]] virtual std::vector<std::string> rule_files() const { return {}; }
  /// The start tag of the standard's report, and all else that precedes the first document.
  [[nodiscard]] virtual std::string svrl_head() const;
};

/// For XSDs or a DTD. Throws a `mapping` error at the schema's file and line if it has a mistake.
[[nodiscard]] std::unique_ptr<Check> schema_check(std::shared_ptr<const Schema> schema);

/// For a schema, rules or both; null if there is neither. Throws a `mapping` error at the place of a mistake in them.
[[nodiscard]] std::unique_ptr<Check> make_check(const std::shared_ptr<const Schema>& schema, const RuleFiles& rules,
                                                const Limits& limits);
[[nodiscard]] inline std::unique_ptr<Check> make_check(const Mapping& mapping, const Limits& limits) {
  return make_check(mapping.schema, mapping.rules, limits);
}

/// Reads the rule sets, and gives a line on each.
[[nodiscard]] std::vector<std::string> describe_rules(const RuleFiles& rules, const Limits& limits);

/// The names of an element and of those around it, as XPath.
[[nodiscard]] std::string path_of(const Tag& tag);

}  // namespace xmlmap::validating

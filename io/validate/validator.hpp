#pragma once

#include <functional>
#include <memory>
#include <string>

#include "io/xml/events.hpp"

namespace xmlmap {

class Schema;

/// One way in which a document breaks its schema.
struct SchemaFault {
  enum class Kind {
    value,       ///< of an attribute, at the start tag; of the element's text, at the end tag
    missing,     ///< an attribute, at the start tag; a child, at the end tag
    unexpected,  ///< at a start tag: the parent lacks a child before this one, or may not hold it (again)
    other,       ///< an identity constraint, an undeclared attribute, a wrong root
  };

  Kind kind = Kind::other;
  const Tag* element = nullptr;  ///< whose start or end is being handled
  std::string attribute;         ///< a local name; empty if the fault is the element's
  std::string message;           ///< complete: "Amt/@Ccy: the value 'euro' is not accepted by the pattern '[A-Z]{3}'"
};

/// A schema made ready for validating. Make it once, before threads start; they may then share it.
class CompiledSchema {
 public:
  /// Throws a `mapping` error at the schema's file and line if it is not a correct schema.
  explicit CompiledSchema(const std::shared_ptr<const Schema>& schema);
  ~CompiledSchema();

 private:
  friend class Validator;
  struct State;
  std::unique_ptr<State> state_;
};

/// Validates the documents whose events it is given, one after another; a root's start tag begins a new one. It never
/// asks for the position. One thread. Memory: the longest text, and the values that identity constraints compare.
class Validator final : public XmlHandler {
 public:
  /// Called within the `start` or `end` that shows the fault; it may throw. After an `unexpected` element, the rest of
  /// its parent goes unchecked, so only a pass with no fault proves a document valid.
  using Report = std::function<void(const SchemaFault&)>;

  Validator(const CompiledSchema& schema, Report report);
  ~Validator() override;

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override;
  void text(std::string_view piece) override;
  void end(const Tag& tag, const XmlPosition& position) override;

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

}  // namespace xmlmap

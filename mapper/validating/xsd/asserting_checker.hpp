#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/xml/document_builder.hpp"
#include "mapper/validating/xsd/schema_checker.hpp"
#include "model/schema/xsd/xpath_tests.hpp"
#include "model/xpath/evaluator.hpp"

namespace xmlmap::validating {

/// The checker for a schema that has the XPath tests of XSD 1.1. It is a class of its own so that other schemas pay
/// nothing for them. Memory: also, of each open element that has assertions, the children that those can read.
class AssertingChecker final : public SchemaChecker {
 public:
  AssertingChecker(const Schema& schema, const ElementType& document, CheckOptions options);

  void start_document(const std::string& source) override;
  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override;
  void text(std::string_view piece) override;
  void end(const Tag& tag, const XmlPosition& position) override;
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position) override;

  [[nodiscard]] std::optional<std::string> context_at(std::size_t depth) const override;
  void start_inside(const std::string& context) override;
  [[nodiscard]] bool adopt(const Run& run) override;

 private:
  /// An open element that has assertions. They see nothing outside it, so each has a tree of its own.
  struct Subject {
    xpath::Document tree;
    DocumentBuilder builder{tree};
    const ElementType* type = nullptr;
    std::size_t depth = 0;
    std::uint64_t line = 0;
    std::uint64_t faults_before = 0;
    bool reads_all = false;
    bool skips_child = false;  ///< no assertion reads the child that is open

    [[nodiscard]] bool reads_child(const std::string& local) const;
    /// True if the content of the open element at this depth goes into the tree.
    [[nodiscard]] bool holds_content_at(std::size_t at) const { return at == depth ? reads_all : !skips_child; }
  };
  /// The value of an `inheritable` attribute, which the alternatives of the elements inside see as their own.
  struct Inherited {
    std::size_t depth = 0;
    ExpandedName name;
    std::string value;
  };

  [[nodiscard]] std::size_t depth() const { return top_ - frames_.data(); }
  [[nodiscard]] std::span<const std::unique_ptr<Subject>> open_subjects() const { return {subjects_.data(), open_}; }
  [[nodiscard]] bool holds_content() const;

  const ElementType& alternative_for(const ElementDeclaration& element, std::span<const Attribute> attributes) override;
  void note_inherited(std::span<const Attribute> attributes);
  void open_subject(const ElementType& type);
  void add_element(Subject& subject, std::span<const Attribute> attributes, bool is_valid);
  void check_assertions(Subject& subject, const SimpleType* value_type, std::string_view value);
  /// Throws a `limit` error; any other error of the test is passed on.
  [[nodiscard]] bool is_true(const XPathTest& test, const xpath::Focus& focus);
  [[nodiscard]] bool passes(const XPathTest& test, const SimpleType& type, std::string_view text);

  xpath::Evaluator evaluator_;
  std::vector<std::unique_ptr<Subject>> subjects_;  ///< those past `open_` wait to be used again
  std::size_t open_ = 0;
  std::vector<Inherited> inherited_;
  xpath::Document start_tag_;
  DocumentBuilder start_tag_builder_{start_tag_};
  Arena value_storage_;
};

}  // namespace xmlmap::validating

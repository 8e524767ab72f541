#include "mapper/validating/xsd/asserting_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/step.hpp"
#include "model/support/limit_errors.hpp"

namespace xmlmap::validating {
namespace {

/// Gives the element that was just started an attribute, unless it has one of that name.
std::optional<xpath::NodeIndex> add_if_absent(xpath::Document& tree, const ExpandedName& name, std::string_view value) {
  for (xpath::NodeIndex node = tree.open_element() + 1; node < tree.size(); ++node) {
    if (tree.name(node).local() == name.local && tree.name(node).uri == name.uri) return std::nullopt;
  }
  return tree.add_attribute(tree.intern(name.uri, name.uri == xml_namespace ? "xml:" + name.local : name.local), value);
}

/// The prefix in a default value is one of the schema's, and means nothing in the document.
bool depends_on_prefixes(const SimpleType& type) {
  return type.primitive == Primitive::qualified_name || type.primitive == Primitive::notation;
}

}  // namespace

AssertingChecker::AssertingChecker(const Schema& schema, const ElementType& document, CheckOptions options)
    : SchemaChecker(schema, document, std::move(options)), evaluator_(schema.tests->program()) {
  reading_.passes = [this](const XPathTest& test, const SimpleType& type, std::string_view text) {
    return passes(test, type, text);
  };
}

bool AssertingChecker::Subject::reads_child(const std::string& local) const {
  return reads_all || std::ranges::any_of(type->assertions, [&](const XPathTest* test) {
           // The rules keep no name for an element that the schema lacks.
           return local.empty() ? !test->children_read.empty() : std::ranges::count(test->children_read, local) > 0;
         });
}

bool AssertingChecker::holds_content() const {
  return std::ranges::any_of(open_subjects(), [&](const auto& subject) { return subject->holds_content_at(depth()); });
}

void AssertingChecker::start_document(const std::string& source) {
  open_ = 0;
  inherited_.clear();
  SchemaChecker::start_document(source);
}

void AssertingChecker::start_inside(const std::string& context) {
  open_ = 0;
  inherited_.clear();
  SchemaChecker::start_inside(context);
}

std::optional<std::string> AssertingChecker::context_at(std::size_t depth) const {
  const auto holds_it = [&](const auto& subject) {
    return subject->depth <= depth && subject->holds_content_at(depth);
  };
  const bool inherits = !inherited_.empty() && inherited_.front().depth <= depth;
  return inherits || std::ranges::any_of(open_subjects(), holds_it) ? std::nullopt : SchemaChecker::context_at(depth);
}

bool AssertingChecker::adopt(const Run& run) {
  const Subject* const parent =
      open_ > 0 && subjects_[open_ - 1]->depth == depth() ? subjects_[open_ - 1].get() : nullptr;
  const auto is_read = [&](const OuterChild& child) { return parent->reads_child(child.rule->name.local); };
  if (parent != nullptr && std::ranges::any_of(static_cast<const ChildRun&>(run).children, is_read)) return false;
  return SchemaChecker::adopt(run);
}

void AssertingChecker::leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                            const XmlPosition& position) {
  const auto reads_it = [&](const auto& subject) {
    return subject->depth == depth() ? subject->reads_child(tag.local) : !subject->skips_child;
  };
  position_ = &position;
  if (std::ranges::none_of(open_subjects(), reads_it)) return SchemaChecker::leaf(tag, attributes, content, position);
  start(tag, attributes, position);
  if (!content.empty()) text(content);
  end(tag, position);
}

void AssertingChecker::start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) {
  const std::uint64_t faults_before = fault_count_;
  SchemaChecker::start(tag, attributes, position);
  if (top_->rules != nullptr) {
    const ElementType& type = top_->rules->type;
    if (schema_.has_inheritable_attributes) note_inherited(attributes);
    if (!type.assertions.empty()) {
      open_subject(type);
      subjects_[open_ - 1]->faults_before = faults_before;
    }
  }
  for (const auto& subject : open_subjects()) {
    if (depth() == subject->depth + 1) subject->skips_child = !subject->reads_child(tag.local);
    if (!subject->skips_child) add_element(*subject, attributes, fault_count_ == faults_before);
  }
  wants_text_ |= top_->text == TextRule::anything && holds_content();
}

void AssertingChecker::open_subject(const ElementType& type) {
  if (open_ == subjects_.size()) subjects_.push_back(std::make_unique<Subject>());
  Subject& subject = *subjects_[open_++];
  subject.builder.clear();
  subject.type = &type;
  subject.depth = depth();
  subject.line = position_->line();
  subject.reads_all = std::ranges::any_of(type.assertions, &XPathTest::reads_all);
  subject.skips_child = false;
}

/// With its attributes as the schema has them: typed, and with the defaults of those that are left out.
void AssertingChecker::add_element(Subject& subject, std::span<const Attribute> attributes, bool is_valid) {
  xpath::Document& tree = subject.tree;
  subject.builder.start(*top_->tag, attributes, *position_);
  if (top_->rules == nullptr) return;
  xpath::NodeIndex node = tree.open_element();
  for (const auto& [name, value] : attributes) {
    ++node;
    const AttributeDeclaration* const declaration = declaration_of(*name, false);
    if (declaration != nullptr && (is_valid || declaration->value.type->check(value, reading_) == TypeFailure::none)) {
      tree.set_type(node, *declaration->value.type);
    }
  }
  for (const AttributeDeclaration& declaration : top_->rules->type.attributes) {
    const auto added =
        declaration.preset ? add_if_absent(tree, declaration.name, declaration.preset->text) : std::nullopt;
    if (added && !depends_on_prefixes(*declaration.value.type)) tree.set_type(*added, *declaration.value.type);
  }
}

void AssertingChecker::text(std::string_view piece) {
  SchemaChecker::text(piece);
  // A simple value goes in whole at its end, and white space between the children of other content never does.
  if (top_->text != TextRule::anything) return;
  for (const auto& subject : open_subjects()) {
    if (!subject->holds_content_at(depth())) continue;
    subject->tree.add_text(Cell::padded(piece));
    if (subject->builder.unfinished_bytes() > options_.limits.value_bytes) throw too_long(options_.limits, {source_});
  }
}

void AssertingChecker::end(const Tag& tag, const XmlPosition& position) {
  const Frame& frame = *top_;
  const std::uint64_t faults_before = fault_count_;
  check_end(tag, position);

  const bool has_value = frame.text == TextRule::value && !frame.has_faulty_content;
  const bool takes_preset = has_value && text_.empty() && frame.element != nullptr && frame.element->preset;
  const std::string_view value = !has_value ? "" : std::string_view(takes_preset ? frame.element->preset->text : text_);
  const SimpleType* type = has_value && fault_count_ == faults_before ? frame.rules->type.value.type : nullptr;
  if (type != nullptr && takes_preset && depends_on_prefixes(*type)) type = nullptr;
  value_storage_.clear();
  const Cell padded_value = value_storage_.copy(value);
  for (const auto& subject : open_subjects()) {
    const bool is_own = subject->depth == depth();
    if (!is_own && subject->skips_child) continue;
    subject->tree.add_text(padded_value);
    if (type != nullptr && !is_own) subject->tree.set_type(subject->tree.open_element(), *type);
    subject->builder.end(tag, position);
  }
  if (open_ > 0 && subjects_[open_ - 1]->depth == depth()) {
    Subject& subject = *subjects_[--open_];
    // A value that does not fit its type is one fault, whatever the assertions would say of it.
    if (!has_value || fault_count_ == faults_before) check_assertions(subject, type, value);
  }
  while (!inherited_.empty() && inherited_.back().depth == depth()) inherited_.pop_back();
  pop(tag);
  wants_text_ = top_->text == TextRule::anything && holds_content();
}

void AssertingChecker::check_assertions(Subject& subject, const SimpleType* value_type, std::string_view value) {
  const xpath::Node element{.document = &subject.tree, .index = subject.tree.root_element()};
  const bool has_other_faults = fault_count_ != subject.faults_before;
  if (value_type != nullptr) {
    evaluator_.set(schema_.tests->value(), *value_type, value, element);
  } else {
    evaluator_.set(schema_.tests->value(), std::span<const xpath::Item>());
  }
  for (const XPathTest* test : subject.type->assertions) {
    std::string cause;
    try {
      if (is_true(*test, {.item = element})) continue;
      cause = test->message.empty() ? "expected " + test->text : test->message;
    } catch (const xpath::XPathError& error) {
      // A value that is wrong has no type, which is enough to explain the error.
      if (has_other_faults) continue;
      cause = fmt::format("the assertion {} fails with an error: {}", test->text, error.what());
    }
    Fault& fault = report(Fault::Kind::assertion, std::move(cause), "correct the values that this assertion reads");
    fault.line = subject.line;
    fault.value = value;
  }
}

bool AssertingChecker::is_true(const XPathTest& test, const xpath::Focus& focus) {
  try {
    return evaluator_.test(*test.expression, focus);
  } catch (const xpath::XPathError& error) {
    if (error.is_limit()) throw error.at(ErrorCode::limit, {source_}, test.text);
    throw;
  }
}

bool AssertingChecker::passes(const XPathTest& test, const SimpleType& type, std::string_view text) {
  try {
    xpath::Node scope;
    if (depends_on_prefixes(type) || type.variety != SimpleType::Variety::atomic) {
      start_tag_builder_.clear();
      start_tag_builder_.start(*value_tag_, {}, *position_);
      start_tag_.finish();
      scope = {.document = &start_tag_, .index = start_tag_.root_element()};
    }
    evaluator_.set(schema_.tests->value(), type, text, scope);
    return is_true(test, {});
  } catch (const xpath::XPathError&) {
    return false;  // as the standard has it
  }
}

void AssertingChecker::note_inherited(std::span<const Attribute> attributes) {
  for (const AttributeDeclaration& declaration : top_->rules->type.attributes) {
    if (!declaration.inheritable || !declaration.preset) continue;
    inherited_.push_back({.depth = depth(), .name = declaration.name, .value = declaration.preset->text});
  }
  for (const auto& [name, value] : attributes) {
    const AttributeDeclaration* const declaration = declaration_of(*name, false);
    if (declaration == nullptr || !declaration->inheritable) continue;
    inherited_.push_back({.depth = depth(), .name = declaration->name, .value = std::string(value)});
  }
}

const ElementType& AssertingChecker::alternative_for(const ElementDeclaration& element,
                                                     std::span<const Attribute> attributes) {
  start_tag_builder_.clear();
  start_tag_builder_.start(*top_->tag, attributes, *position_);
  for (auto nearest = inherited_.rbegin(); nearest != inherited_.rend(); ++nearest) {
    add_if_absent(start_tag_, nearest->name, nearest->value);
  }
  start_tag_builder_.end(*top_->tag, *position_);
  const xpath::Node node{.document = &start_tag_, .index = start_tag_.root_element()};
  for (const auto& [test, type] : element.alternatives) {
    try {
      if (test == nullptr || is_true(*test, {.item = node})) return *type;
    } catch (const xpath::XPathError&) {
      continue;  // the standard counts an error as false
    }
  }
  return *element.type;
}

}  // namespace xmlmap::validating

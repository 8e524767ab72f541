#include "io/validate/validator.hpp"

#include <libxml/xmlschemas.h>

#include <deque>
#include <mutex>
#include <new>
#include <utility>

#include "io/validate/fault_text.hpp"
#include "io/validate/id_checker.hpp"
#include "model/schema/local_files.hpp"

namespace xmlmap {

struct CompiledSchema::State {
  std::shared_ptr<const Schema> schema;
  IdChecker ids;
  std::unique_ptr<xmlSchema, FreeWith<xmlSchemaFree>> compiled;
};

CompiledSchema::CompiledSchema(const std::shared_ptr<const Schema>& schema)
    : state_(std::make_unique<State>(State{schema, IdChecker(*schema)})) {
  // libxml2 sets up its built-in types on first use, with no lock.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  LocalFiles gate(schema->texts);
  const std::unique_ptr<xmlSchemaParserCtxt, FreeWith<xmlSchemaFreeParserCtxt>> parser(
      xmlSchemaNewParserCtxt(schema->texts.front().url.c_str()));
  xmlSchemaSetParserStructuredErrors(parser.get(), LocalFiles::on_error, &gate);
  state_->compiled.reset(xmlSchemaParse(parser.get()));
  if (state_->compiled) return;
  gate.throw_any_error(schema->source, "it cannot validate as it is; build --no-validate still writes in its order");
  throw Error(ErrorCode::mapping, {schema->source}, "the schema cannot be used");
}

CompiledSchema::~CompiledSchema() = default;

/// Feeds libxml2's validator as its own parser would.
class Validator::Run {
 public:
  Run(const CompiledSchema::State& state, Report report)
      : schema_(*state.schema),
        is_dtd_(schema_.is_dtd()),
        report_(std::move(report)),
        ids_(state.ids),
        context_(xmlSchemaNewValidCtxt(state.compiled.get())) {
    if (!context_) throw std::bad_alloc();
    xmlSchemaSetValidStructuredErrors(context_.get(), on_error, this);
  }

  /// After a document that was cut short, libxml2 frees its identity matchers only when it is unplugged a second time.
  ~Run() { plug_again(); }

  void start(const Tag& tag, std::span<const Attribute> attributes) {
    if (tag.parent == nullptr) start_document();
    if (!text_.empty()) pass_text(*tag.parent);
    current_ = &tag;
    side_ = TagSide::start;
    words_.clear();
    if (!is_dtd_) list_declarations(tag);
    const std::size_t declared = words_.size();
    for (const Attribute& attribute : attributes) list_attribute(attribute);
    sax_->startElementNs(sax_context_, local_name(tag), nullptr, uri(tag), static_cast<int>(declared / 2),
                         words_.data(), static_cast<int>(attributes.size()), 0, words_.data() + declared);
    if (!escaped_.empty()) escaped_.clear();
    ids_.start(tag, attributes, faults_);
    report_faults();
  }

  void text(std::string_view piece) { text_ += piece; }

  void end(const Tag& tag) {
    if (!text_.empty()) pass_text(tag);
    current_ = &tag;
    side_ = TagSide::end;
    sax_->endElementNs(sax_context_, local_name(tag), nullptr, uri(tag));
    if (tag.parent == nullptr) ids_.end_document(tag, faults_);
    report_faults();
  }

 private:
  static void on_error(void* context, XmlErrorPointer error) noexcept {
    Run& run = *static_cast<Run*>(context);
    if (error->level < XML_ERR_ERROR || run.current_ == nullptr) return;
    SchemaFault fault = fault_of(*error, *run.current_, run.side_, run.schema_);
    // One bad value may break several facets.
    const bool is_known = !run.faults_.empty() && run.faults_.back().element == fault.element &&
                          run.faults_.back().attribute == fault.attribute && run.faults_.back().kind == fault.kind;
    if (!is_known) run.faults_.push_back(std::move(fault));
  }

  void plug_again() noexcept {
    current_ = nullptr;
    plug_.reset();
    sax_ = nullptr;
    sax_context_ = nullptr;
    plug_.reset(xmlSchemaSAXPlug(context_.get(), &sax_, &sax_context_));
  }

  void start_document() {
    plug_again();
    if (!plug_) throw std::bad_alloc();
    text_.clear();
    ids_.clear();
  }

  /// libxml2 would copy all of a text again for each piece.
  void pass_text(const Tag& owner) {
    current_ = &owner;
    sax_->characters(sax_context_, as_xml(text_), static_cast<int>(text_.size()));
    text_.clear();
  }

  const xmlChar* local_name(const XmlName& name) {
    if (!is_dtd_ || name.local.size() == name.qualified.size()) return as_xml(name.local);
    const auto [known, is_new] = dtd_names_.try_emplace(name.qualified);
    if (is_new) known->second = dtd_name_in_xsd(name.qualified);
    return as_xml(known->second);
  }

  [[nodiscard]] const xmlChar* uri(const XmlName& name) const {
    return is_dtd_ || name.uri.empty() ? nullptr : as_xml(name.uri);
  }

  void list_declarations(const Tag& tag) {
    for (const NamespaceDeclaration& declaration : tag.declarations) {
      words_.push_back(declaration.prefix.empty() ? nullptr : as_xml(declaration.prefix));
      words_.push_back(as_xml(declaration.uri));
    }
  }

  void list_attribute(const Attribute& attribute) {
    std::string_view value = attribute.value.empty() ? "" : attribute.value;
    if (value.find('&') != std::string_view::npos) {
      // The validator decodes &#38; in what it is given.
      std::string& escaped = escaped_.emplace_back();
      for (const char c : value) escaped += c == '&' ? "&#38;" : std::string(1, c);
      value = escaped;
    }
    const xmlChar* const begin = reinterpret_cast<const xmlChar*>(value.data());
    words_.insert(words_.end(),
                  {local_name(*attribute.name), nullptr, uri(*attribute.name), begin, begin + value.size()});
  }

  void report_faults() {
    if (faults_.empty()) return;
    for (const SchemaFault& fault : std::exchange(faults_, {})) report_(fault);
  }

  const Schema& schema_;
  bool is_dtd_;
  Report report_;
  IdChecker ids_;

  const Tag* current_ = nullptr;
  TagSide side_ = TagSide::start;
  std::vector<SchemaFault> faults_;
  std::string text_;
  std::vector<const xmlChar*> words_;
  std::deque<std::string> escaped_;
  std::map<std::string, std::string> dtd_names_;

  std::unique_ptr<xmlSchemaValidCtxt, FreeWith<xmlSchemaFreeValidCtxt>> context_;
  std::unique_ptr<xmlSchemaSAXPlugStruct, FreeWith<xmlSchemaSAXUnplug>> plug_;
  xmlSAXHandler* sax_ = nullptr;
  void* sax_context_ = nullptr;
};

Validator::Validator(const CompiledSchema& schema, Report report)
    : run_(std::make_unique<Run>(*schema.state_, std::move(report))) {}

Validator::~Validator() = default;

void Validator::start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& /*position*/) {
  run_->start(tag, attributes);
}

void Validator::text(std::string_view piece) { run_->text(piece); }

void Validator::end(const Tag& tag, const XmlPosition& /*position*/) { run_->end(tag); }

}  // namespace xmlmap

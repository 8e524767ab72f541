#include "studio/server/preview/built_documents.hpp"

#include <algorithm>
#include <cstdlib>

#include "io/cancel.hpp"
#include "io/files/names.hpp"
#include "io/xml/reader.hpp"

namespace xmlmap::studio {
namespace {

constexpr std::size_t shown_bytes = 128 << 10;

/// Keeps the start of the documents' text, and reports their faults at their lines in it.
class Inspector final : public XmlHandler {
 public:
  Inspector(const validating::Check* check, const RunControl* control, Report& report)
      : checker_(check != nullptr ? check->make_checker({}) : nullptr), control_(control), report_(report) {}

  /// Needs a check.
  void inspect(const std::string& file) {
    lines_before_ = lines_;
    checker_->start_document("the result");
    read_xml(open_input(file), "the result", *this);
    take_faults();
  }

  void source(std::string_view piece) override {
    stop_if_cancelled(control_ != nullptr ? &control_->cancel : nullptr);
    const std::string_view shown = piece.substr(0, shown_bytes - xml.size());
    xml += shown;
    lines_ += std::ranges::count(shown, '\n');
    is_cut |= shown.size() < piece.size();
  }
  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    checker_->start(tag, attributes, position);
  }
  void text(std::string_view piece) override { checker_->text(piece); }
  void end(const Tag& tag, const XmlPosition& position) override {
    checker_->end(tag, position);
    take_faults();
  }

  std::string xml;
  bool is_cut = false;

 private:
  void take_faults() {
    for (const validating::Fault& fault : checker_->faults) {
      Finding finding = fault.finding("");
      finding.line = is_cut && lines_before_ + fault.line > lines_ ? 0 : lines_before_ + fault.line;
      const bool is_rule = fault.kind == validating::Fault::Kind::rule;
      const bool names_node = is_rule || (fault.is_missing_child() && fault.names.size() == 1);
      const std::string level = fault.is_error() ? "" : std::string(finding.level_name()) + ' ';
      report_.add_fault(finding, level + fault.brief() + (fault.cure.empty() ? "" : "; " + fault.cure),
                        names_node ? fault.names : std::vector<std::string>());
    }
    checker_->faults.clear();
  }

  std::unique_ptr<validating::Checker> checker_;
  const RunControl* control_;
  Report& report_;
  std::uint64_t lines_ = 0;
  std::uint64_t lines_before_ = 0;  ///< this document
};

std::string start_of(const std::string& file) {
  ByteBuffer bytes;
  open_input(file)->read_more(bytes, shown_bytes + 1);
  return std::string(bytes.view());
}

}  // namespace

BuiltDocuments::BuiltDocuments(const Mapping& mapping) : is_table_(mapping.embedded.has_value()) {
  std::string name = std::filesystem::temp_directory_path() / "xmlmap-studio-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw system_error(name, "cannot make a temporary folder");
  folder_ = name;
}

BuiltDocuments::~BuiltDocuments() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Json BuiltDocuments::inspect(const validating::Check* check, const RunControl* control, Report& report) const {
  if (is_table_) check = nullptr;
  std::vector<std::string> files = list_folder(folder_);
  std::ranges::stable_sort(files, {}, &std::string::size);
  Inspector inspector(check, control, report);
  for (const std::string& file : files) {
    if (check != nullptr) {
      inspector.inspect(folder_ / file);
    } else if (!inspector.is_cut) {
      inspector.source(start_of(folder_ / file));
    }
  }
  return {{"xml", inspector.xml}, {"isCut", inspector.is_cut}, {"validated", check != nullptr && !files.empty()}};
}

}  // namespace xmlmap::studio

#include "io/workbook/package.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "io/files/packed/unpack.hpp"
#include "io/workbook/conventions.hpp"
#include "io/xml/reader.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t string_bytes_in_memory = 32 << 20;
constexpr const char* save_as_xlsx = "save it as an Excel workbook (.xlsx), with no password";

/// For a part that says all in its start tags.
class ElementHandler final : public PartHandler {
 public:
  using Attributes = std::function<std::string(std::string_view name)>;
  using Work = std::function<void(std::string_view parent, std::string_view name, const Attributes& attribute)>;
  explicit ElementHandler(Work work) : work_(std::move(work)) {}

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& /*position*/) override {
    if (tag.parent == nullptr) return;
    work_(tag.parent->local, tag.local,
          [&](std::string_view name) { return std::string(attribute(attributes, name)); });
  }

 private:
  Work work_;
};

class StringsHandler final : public PartHandler {
 public:
  StringsHandler(SharedStrings& strings, const std::string& name, const Limits& limits)
      : strings_(strings), text_(name, limits) {}

  void start(const Tag& tag, std::span<const Attribute> /*attributes*/, const XmlPosition& /*position*/) override {
    is_text_ = is_string_text(tag);
  }
  void text(std::string_view piece) override {
    if (is_text_) text_.append(piece);
  }
  void end(const Tag& tag, const XmlPosition& /*position*/) override {
    is_text_ = false;
    if (tag.local != "si") return;
    unescape_sheet_text(text_.value);
    strings_.add(text_.value);
    text_.value.clear();
  }

 private:
  SharedStrings& strings_;
  bool is_text_ = false;
  CellText text_;
};

std::shared_ptr<const SeekableFile> open_workbook_file(const std::string& path, const InputOptions& options) {
  StoredFile stored(path, options.progress);
  if (options.progress != nullptr) options.progress->total += stored.size().value_or(0);
  auto file = stored.is_seekable() ? std::make_shared<SeekableFile>(stored)
                                   : std::make_shared<SeekableFile>(stored, stored.name(), options.temp_dir);
  std::string start(2, '\0');
  start.resize(file->read(0, start));
  if (start == "PK") return file;
  throw Error(ErrorCode::malformed, {stored.name()},
              start == "\xD0\xCF" ? "is an old .xls workbook, or has a password" : "is no .xlsx workbook",
              save_as_xlsx);
}

}  // namespace

std::string_view PartHandler::attribute(std::span<const Attribute> attributes, std::string_view name) {
  for (const Attribute& candidate : attributes) {
    if (candidate.name->local == name) return candidate.value;
  }
  return {};
}

void SharedStrings::add(std::string_view text) {
  constexpr std::size_t write_bytes = 256 << 10;
  (offsets_.back() < string_bytes_in_memory ? first_bytes_ : unwritten_) += text;
  offsets_.push_back(offsets_.back() + text.size());
  if (unwritten_.size() >= write_bytes) file_.append(std::exchange(unwritten_, {}));
}

bool SharedStrings::get(std::size_t index, std::string& text) {
  if (index >= offsets_.size() - 1) return false;
  const std::uint64_t offset = offsets_[index];
  text.resize(offsets_[index + 1] - offset);
  if (offset < string_bytes_in_memory) {
    first_bytes_.copy(text.data(), text.size(), offset);
  } else {
    if (!unwritten_.empty()) file_.append(std::exchange(unwritten_, {}));
    file_.read(offset - first_bytes_.size(), text);
  }
  return true;
}

WorkbookPackage::WorkbookPackage(const std::string& path, const InputOptions& options)
    : name_(input_name(path)), options_(options), file_(open_workbook_file(path, options)) {
  relationships_ = relationships_of("");
  const std::string main_part = part_of_kind("officeDocument");
  relationships_ = relationships_of(main_part);
  read_sheet_list(main_part);
}

void WorkbookPackage::read_part(const std::string& part, XmlHandler& handler) const {
  std::unique_ptr<ArchiveReader> archive = open_zip(file_, name_, options_.limits);
  while (const std::optional<ArchiveReader::Member> member = archive->next()) {
    if (lower_case(member->name) != lower_case(part)) continue;
    XmlOptions reading;
    reading.limits = options_.limits;
    read_xml(std::move(archive), fmt::format("{} ({})", name_, part), handler, reading);
    return;
  }
  throw Error(ErrorCode::malformed, {name_}, "is no whole .xlsx workbook: it lacks " + part, save_as_xlsx);
}

std::vector<WorkbookPackage::Relationship> WorkbookPackage::relationships_of(const std::string& part) const {
  const std::filesystem::path folder = std::filesystem::path(part).parent_path();
  std::vector<Relationship> found;
  ElementHandler handler([&](auto /*parent*/, auto name, const auto& attribute) {
    if (name != "Relationship") return;
    const std::string type = attribute("Type");
    found.push_back({attribute("Id"), type.substr(type.rfind('/') + 1),
                     (folder / attribute("Target")).lexically_normal().relative_path()});
  });
  read_part(folder / "_rels" / (std::filesystem::path(part).filename().string() + ".rels"), handler);
  return found;
}

std::string WorkbookPackage::part_of_kind(std::string_view kind) const {
  const auto found = std::ranges::find(relationships_, kind, &Relationship::kind);
  return found == relationships_.end() ? "" : found->part;
}

void WorkbookPackage::read_sheet_list(const std::string& part) {
  ElementHandler handler([&](auto parent, auto name, const auto& attribute) {
    if (parent == "workbook" && name == "workbookPr") {
      counts_from_1904_ = is_true(attribute("date1904"));
    }
    if (parent == "workbook" && name == "calcPr") {
      awaits_calculation_ = is_true(attribute("fullCalcOnLoad")) || attribute("calcCompleted") == "0" ||
                            attribute("calcCompleted") == "false";
    }
    if (parent != "sheets") return;
    const auto link = std::ranges::find(relationships_, attribute("id"), &Relationship::id);
    if (link == relationships_.end() || link->kind != "worksheet") return;
    const std::string state = attribute("state");
    sheets_.push_back({attribute("name"), link->part, !state.empty() && state != "visible"});
  });
  read_part(part, handler);
}

SharedStrings& WorkbookPackage::strings() {
  if (strings_) return *strings_;
  SharedStrings& strings = strings_.emplace(options_.temp_dir);
  StringsHandler handler(strings, name_, options_.limits);
  if (const std::string part = part_of_kind("sharedStrings"); !part.empty()) read_part(part, handler);
  return strings;
}

const std::vector<NumberStyle>& WorkbookPackage::styles() {
  if (styles_) return *styles_;
  std::vector<NumberStyle>& styles = styles_.emplace();
  std::map<std::string, std::string> codes;
  ElementHandler handler([&](auto parent, auto /*name*/, const auto& attribute) {
    if (parent == "numFmts") codes[attribute("numFmtId")] = attribute("formatCode");
    if (parent != "cellXfs") return;
    const auto code = codes.find(attribute("numFmtId"));
    styles.push_back(code != codes.end()
                         ? NumberStyle::of_code(code->second)
                         : NumberStyle::built_in(whole_number<std::size_t>(attribute("numFmtId")).value_or(0)));
  });
  if (const std::string part = part_of_kind("styles"); !part.empty()) read_part(part, handler);
  return styles;
}

}  // namespace xmlmap

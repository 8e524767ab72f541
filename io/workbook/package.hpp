#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/files/stored_file.hpp"
#include "io/tables/spool.hpp"
#include "io/workbook/sheet_cell.hpp"
#include "io/xml/events.hpp"

namespace xmlmap {

[[nodiscard]] inline bool is_true(std::string_view attribute) { return attribute == "1" || attribute == "true"; }

/// A handler for the parts of a workbook, which knows elements and attributes by their local names alone, since the
/// strict and the transitional format differ in their namespaces.
class PartHandler : public XmlHandler {
 public:
  void text(std::string_view /*piece*/) override {}
  void end(const Tag& /*tag*/, const XmlPosition& /*position*/) override {}

 protected:
  /// Empty if it is not there.
  [[nodiscard]] static std::string_view attribute(std::span<const Attribute> attributes, std::string_view name);
  [[nodiscard]] static bool is_in(const Tag& tag, std::string_view parent) {
    return tag.parent != nullptr && tag.parent->local == parent;
  }
  /// True for a piece of a string's text, which a guide to its pronunciation is not.
  [[nodiscard]] static bool is_string_text(const Tag& tag) { return tag.local == "t" && !is_in(tag, "rPh"); }
};

/// The texts that cells refer to by number. Past 32 MB they go to a temporary file.
class SharedStrings {
 public:
  explicit SharedStrings(const std::filesystem::path& temp_dir) : file_(temp_dir) {}

  void add(std::string_view text);
  /// False if there is none of that number.
  [[nodiscard]] bool get(std::size_t index, std::string& text);

 private:
  std::vector<std::uint64_t> offsets_ = {0};
  std::string first_bytes_;
  SpillFile file_;
  std::string unwritten_;
};

/// An .xlsx file: its list of sheets, and what their cells refer to. One thread.
class WorkbookPackage {
 public:
  WorkbookPackage(const std::string& path, const InputOptions& options);

  struct Sheet {
    std::string name;
    std::string part;
    bool is_hidden = false;
  };
  [[nodiscard]] const std::string& name() const { return name_; }
  /// For messages: "book.xlsx (orders)".
  [[nodiscard]] std::string name_of(const Sheet& sheet) const { return name_ + " (" + sheet.name + ')'; }
  [[nodiscard]] const std::vector<Sheet>& sheets() const { return sheets_; }
  [[nodiscard]] bool counts_from_1904() const { return counts_from_1904_; }

  /// True if a program wrote the formulas and left them for a spreadsheet to work out. Their results are placeholders.
  [[nodiscard]] bool awaits_calculation() const { return awaits_calculation_; }
  /// These are read when first asked for.
  [[nodiscard]] SharedStrings& strings();
  [[nodiscard]] const std::vector<NumberStyle>& styles();

  void read_part(const std::string& part, XmlHandler& handler) const;

 private:
  struct Relationship {
    std::string id;
    std::string kind;  ///< the last step of its type
    std::string part;
  };
  [[nodiscard]] std::vector<Relationship> relationships_of(const std::string& part) const;
  [[nodiscard]] std::string part_of_kind(std::string_view kind) const;
  void read_sheet_list(const std::string& part);

  std::string name_;
  InputOptions options_;
  std::shared_ptr<const SeekableFile> file_;
  std::vector<Relationship> relationships_;
  std::vector<Sheet> sheets_;
  bool counts_from_1904_ = false;
  bool awaits_calculation_ = false;
  std::optional<SharedStrings> strings_;
  std::optional<std::vector<NumberStyle>> styles_;
};

}  // namespace xmlmap

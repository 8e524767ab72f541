#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mapper/building/append/styles.hpp"
#include "mapper/building/append/survey/outline.hpp"
#include "mapper/building/write/writer.hpp"

namespace xmlmap::building {

/// Turns chunks into edits of the existing document. It walks the existing records, and has the writer write what is
/// new, in the style of the place where it goes. One for each thread.
class Splicer {
 public:
  Splicer(const Plan& plan, const OutlinePlan& outline, const Styles& styles, bool traces);

  void splice(const Chunk& chunk, XmlChunk& written);

 private:
  /// An existing element, and the white space that belongs to it.
  struct Site {
    const Item& item;
    SourceRange range;
    std::string_view margin;
    std::string_view child_margin;
    std::string_view unit;
    std::uint64_t escaped_from = 0;                   ///< as in `Edit`, for its tags
    bool is_opened = false;                           ///< it had no children, and has been given one
    std::optional<NamespaceContext> namespaces = {};  ///< once its start tag may have gained declarations
  };

  void splice_record(std::string_view unit);
  void note_changes(const Level& level, Record record);
  void splice_element(const Item& item, const SourceRange& range, std::string_view unit);
  [[nodiscard]] Site site_of(const Item& item, const SourceRange& range, std::string_view unit) const;
  void splice_attributes(Site& site);
  [[nodiscard]] std::string spell_at(Site& site, const NameTest& name, bool is_attribute);
  [[nodiscard]] std::optional<std::string> respelt_qname(Site& site, const Item& holder);
  void remove_nil(const Site& site);
  void splice_value(Site& site);
  void splice_children(Site& site);
  [[nodiscard]] SourceRange place_for(const Site& site, const Item& child) const;
  void splice_rows(Site& site, const Item& slot);
  [[nodiscard]] Writer::Indent begin_child(Site& site, const Item& child, const SourceRange& namesake);
  void open(Site& site);
  void close(const Site& site);

  [[nodiscard]] SourceRange range_of(const Item& item) const;
  /// Of an element or attribute.
  [[nodiscard]] bool is_changed(const Item& item) const;
  /// If the item is not `present`, a column that the document has at another path does not count.
  [[nodiscard]] bool has_change_inside(const Item& item, bool present) const;
  /// True if an existing element or attribute still has a reason to be there.
  [[nodiscard]] bool stays(const Item& item) const;
  void write_value(const Item& holder, const std::optional<std::string>& qname, TextPlace place);
  Writer::Indent use_style(const Item& top, std::uint32_t context, std::string_view margin, std::string_view unit);
  void edit(std::uint64_t at, std::uint64_t erased = 0) { writer_.begin_edit(out_, at, erased, escaped_from_); }
  /// An edit of the site's own tags, while its children are spliced.
  void edit_tag(const Site& site, std::uint64_t at, std::uint64_t erased) {
    writer_.begin_edit(out_, at, erased, site.escaped_from);
  }

  const Plan& plan_;
  const OutlinePlan& outline_;
  const Styles& styles_;
  Writer writer_;
  char* out_ = nullptr;
  std::uint64_t escaped_from_ = 0;
  const std::string mapping_unit_;

  std::string_view ranges_;    ///< the outline of the current record
  std::vector<char> changed_;  ///< by slot
  std::map<std::pair<ItemId, std::uint32_t>, Tags> tags_;
  std::map<std::pair<std::string_view, std::string_view>, Margin> margins_;
};

}  // namespace xmlmap::building

// A text for people, such as a section of a clinical document, may consist only of paragraphs, lists and tables. It is
// then no mixed content, but a table for each kind of cell would serve nobody.

#include <algorithm>

#include "mapper/inference/design/words.hpp"
#include "mapper/inference/passes.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::inference {
namespace {

constexpr std::string_view xhtml_namespace = "http://www.w3.org/1999/xhtml";

/// From HTML, CDA, JATS and DocBook. These are found only in texts.
constexpr std::string_view text_elements =
    " p para paragraph simpara br div span ul ol li dl td th h1 h2 h3 h4 h5 h6 blockquote pre em strong sub sup italic"
    " bold underline emphasis itemizedlist orderedlist list-item listitem ";
/// These are also the names of data.
constexpr std::string_view ambiguous_elements =
    " a b i u q hr img dd dt code small table caption col colgroup thead tbody tfoot tr list item content linkhtml"
    " footnote footnoteref rendermultimedia xref ext-link ulink ";
constexpr std::string_view text_holders =
    " text narrative description desc body content summary abstract note notes comment remarks message html div ";

/// More elements than this, on average, are too much for one cell.
constexpr std::uint64_t largest_narrative = 2'000;

struct Evidence {
  bool is_all_markup = true;
  bool has_text_element = false;
  bool has_mixed_content = false;
  std::uint64_t elements = 0;

  void gather(const Shape& shape) {
    for (const Shape& child : shape.children) {
      const std::string name = lower_case(child.name.local());
      const bool is_of_text = child.name.uri() == xhtml_namespace || is_listed(text_elements, name);
      is_all_markup = is_all_markup && (is_of_text || is_listed(ambiguous_elements, name));
      if (!is_all_markup) return;
      has_text_element |= is_of_text;
      has_mixed_content |= child.markup == Markup::mixed;
      elements += child.count;
      gather(child);
    }
  }
};

bool is_narrative(const Shape& shape, const Shape& parent) {
  // A text belongs to a record. If it is all that its parent has, its parts are the data.
  const bool is_all_there_is = parent.children.size() == 1 && parent.attributes.empty() && !parent.is_partial &&
                               !parent.site.repeats && !shape.site.repeats;
  if (shape.children.empty() || is_all_there_is) return false;
  Evidence evidence;
  evidence.gather(shape);
  if (!evidence.is_all_markup || !evidence.has_text_element || evidence.elements > largest_narrative * shape.count)
    return false;
  return evidence.has_mixed_content || !shape.values.example.empty() ||
         is_listed(text_holders, words_of(snake_case(shape.name.local())).back());
}

}  // namespace

void keep_narratives(Shape& element, std::span<Shape* const> kept) {
  // In a web page, the markup is the data.
  if (lower_case(element.name.local()) == "html") return;
  for (Shape& child : element.children) {
    if (std::ranges::count(kept, &child) == 0 && is_narrative(child, element)) child.keep_as_markup(Markup::narrative);
    keep_narratives(child, kept);
  }
}

}  // namespace xmlmap::inference

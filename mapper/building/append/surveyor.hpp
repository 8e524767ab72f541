#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/building/append/kinship.hpp"
#include "mapper/building/append/occurrences.hpp"
#include "mapper/building/append/source_text.hpp"

namespace xmlmap::building {

/// Follows the existing document down the tree, and notes for each occurrence its values and where its items stand.
/// What no new row and no total concerns is passed over.
class Surveyor final : public XmlHandler {
 public:
  Surveyor(const Plan& plan, const OutlinePlan& outline, Occurrences& occurrences, Styles& styles,
           std::string document);

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    if (passed_over_ > 0 || content_is_passed_over_) {
      ++passed_over_;
    } else {
      start_element({tag, attributes, position.extent()}, position);
    }
  }
  [[nodiscard]] bool wants_text() const { return !captures_.empty(); }
  void text(std::string_view piece) override {
    if (wants_text()) capture_text(piece);
  }
  void end(const Tag& tag, const XmlPosition& position) override {
    if (passed_over_ > 0) {
      --passed_over_;
    } else {
      end_element(tag, position.extent());
    }
  }

  /// Most elements are leaves that are passed over, which the scanner takes fastest in one step.
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position) {
    if (passed_over_ == 0 && !content_is_passed_over_) take_leaf(tag, attributes, content, position);
  }

  SourceText source_text;

 private:
  /// An open element as one item.
  struct Match {
    const Item* item = nullptr;
    Occurrence* outer = nullptr;  ///< where the item is sighted
    Occurrence* inner = nullptr;  ///< where those inside it are: the same, or its own; null if they are of no interest
    const Kinship* last_child = nullptr;
    Occurrence* row = nullptr;  ///< if the item is a `$sequence` or `$choice` that the element belongs to
    [[nodiscard]] bool is_followed() const { return inner != nullptr && inner->is_of_interest(); }
  };
  struct Element {
    std::size_t first_match = 0;
    Spot spot;
  };
  /// The state of an occurrence before an element that may yet fail a predicate.
  struct Undo {
    std::vector<Sighting> sightings;
    std::vector<Decimal> totals;
    std::size_t waiting = 0;
  };
  struct Capture {
    enum class Kind { all_text, own_text, inner_markup, whole_markup };
    Kind kind = Kind::all_text;
    std::size_t depth = 0;
    const Item* item = nullptr;
    Occurrence* occurrence = nullptr;
    std::size_t index = 0;
    std::string text;
  };
  struct StartTag {
    const Tag& tag;
    std::span<const Attribute> attributes;
    XmlPosition::Extent extent;
  };

  void take_leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                 const XmlPosition& position);
  void start_element(const StartTag& start, const XmlPosition& position);
  void start_document(const Tag& root);
  void decide_on_content();
  void note_start_tag(const StartTag& start);
  void offer(std::size_t parent, const StartTag& start);
  void note_sibling(Occurrence& around, const Kinship& kinship);
  [[nodiscard]] Occurrence& row_for(const Item& unnamed, const Item& child, Occurrence& outer);
  void close_row(const Item& unnamed, Occurrence& outer);
  [[nodiscard]] bool passes_at_start(const Item& item, Occurrence& outer, const StartTag& start);
  void begin_match(const Item& item, Occurrence& outer, const StartTag& start);

  void end_element(const Tag& tag, XmlPosition::Extent extent);
  void end_match(const Match& match);
  [[nodiscard]] bool passes_at_end(const Match& match);
  [[nodiscard]] std::uint32_t margin_before(std::uint64_t offset);
  [[nodiscard]] std::uint32_t context_with(std::uint32_t context, const std::string& unbound_uri);
  [[nodiscard]] std::size_t own_index(const Match& match) const {
    return match.inner == match.outer ? outline_[*match.item].index : OutlinePlan::own;
  }
  [[nodiscard]] Sighting& own_sighting(const Match& match) const { return (*match.inner)[own_index(match)]; }

  void take_start_tag(const Match& match, const StartTag& start);
  bool take_attributes(const Match& match, const StartTag& start);
  [[nodiscard]] std::string name_value(const Item& item, const Tag& tag) const;
  void capture(const Item& item, Occurrence& occurrence, std::size_t index, Capture::Kind kind);
  void capture_text(std::string_view piece);
  void end_captures();
  void take_value(const Item& item, Occurrence& occurrence, std::size_t index, std::string_view text);

  const Plan& plan_;
  const OutlinePlan& outline_;
  Occurrences& occurrences_;
  Styles& styles_;
  std::string document_;
  Kinships kinships_;

  std::size_t passed_over_ = 0;          ///< how deep the reader is in an element that is
  bool content_is_passed_over_ = false;  ///< that of the innermost open element, from here on
  std::vector<Element> open_;            ///< the document, and then its open elements
  std::vector<Match> matches_;
  std::vector<Undo> undos_;
  std::vector<Capture> captures_;
  std::vector<std::uint32_t> margins_by_depth_;  ///< the last one seen, which is most likely the next
};

}  // namespace xmlmap::building

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "io/xml/document_builder.hpp"
#include "mapper/matching/plan/plan.hpp"

namespace xmlmap::flattening {

/// The few parts of a stretch of a document that outer paths lead to, with the elements around them. XPath reads
/// `/orders/header` from here, and so needs no tree of all the orders. Read-only once it is complete.
struct Projection {
  struct Element {
    std::uint64_t begin = 0;  ///< offsets in the document
    std::uint64_t end = UINT64_MAX;
    xpath::NodeIndex node = 0;
    std::uint32_t depth = 0;
  };

  std::uint64_t begin = 0;  ///< of the stretch
  xpath::Document tree;
  std::vector<Element> elements = {Element()};  ///< the document first, and then in the order of their start tags

  /// The element at `depth` that has `offset` inside it. Null if nothing in it was kept.
  [[nodiscard]] const Element* around(std::uint64_t offset, std::size_t depth) const;
};

/// Those that a piece needs, in order.
using Projections = std::vector<std::shared_ptr<const Projection>>;

/// Makes the projections of one document from its events. One thread.
class Projector final : public XmlHandler {
 public:
  explicit Projector(const Plan& plan) : plan_(plan) { start_projection(0); }

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override;
  void end(const Tag& tag, const XmlPosition& position) override;
  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
            const XmlPosition& position);
  void text(std::string_view piece) override;
  void aside(std::string_view markup) override;
  [[nodiscard]] bool wants_text() const { return kept_depth_ > 0; }

  /// Call it after each piece. Returns the projections that the piece needs. All but the last of them are complete.
  [[nodiscard]] Projections end_piece(std::uint64_t offset);
  /// The projection that still grows, if any; pieces that need it must wait.
  [[nodiscard]] const Projection* incomplete() const { return is_in_scope_ ? projection_.get() : nullptr; }
  /// For a document that turns out malformed: completes the projection as it is.
  void give_up() { is_in_scope_ = false; }
  /// The size of the text that is being kept.
  [[nodiscard]] std::size_t unfinished_bytes() const { return builder_->unfinished_bytes(); }

 private:
  /// What the path of an element says.
  struct Use {
    bool is_scope = false;
    bool is_kept = false;
    bool has_kept_attribute = false;
    [[nodiscard]] bool is_none() const { return !is_scope && !is_kept && !has_kept_attribute; }
  };
  struct OpenElement {
    const Tag* tag = nullptr;
    std::uint64_t begin = 0;
    bool is_scope = false;
    std::size_t element = 0;  ///< in `Projection::elements`, once it is there
  };

  const Use& use_of(const Tag& tag) const;
  [[nodiscard]] bool has_kept_attribute(const Tag& tag, std::span<const Attribute> attributes) const;
  void keep_open_elements(std::span<const Attribute> attributes, const XmlPosition& position);
  void start_projection(std::uint64_t offset);

  const Plan& plan_;
  std::string root_uri_;
  std::shared_ptr<Projection> projection_;
  std::optional<DocumentBuilder> builder_;
  Projections of_piece_;
  bool spans_pieces_ = false;

  std::vector<OpenElement> open_;
  std::size_t open_in_tree_ = 0;  ///< the first of those are in the projection
  bool is_in_scope_ = false;
  std::size_t kept_depth_ = 0;  ///< of the open element that is kept whole; 0 if there is none
};

/// The namespace that XPath is to see for a name in the document, so that names mean what they do in the mapping's
/// tree.
[[nodiscard]] std::string_view uri_for_xpath(const Plan& plan, const XmlName& name, bool is_attribute,
                                             const std::string& root_uri);

}  // namespace xmlmap::flattening

#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <unordered_map>
#include <vector>

#include "io/xml/characters.hpp"
#include "io/xml/scanner/tag_tree.hpp"
#include "mapper/inference/shape.hpp"
#include "model/limits.hpp"

namespace xmlmap::inference {

/// Counts what it is given into a `Survey`. A tag's memo is its shape, so a known path costs no look-up. One thread.
class Surveyor final : public XmlHandler {
 public:
  /// What the survey of an element's children depends on.
  struct Context {
    const Shape* parent = nullptr;
    std::string root_uri;
    friend bool operator==(const Context&, const Context&) = default;
  };
  [[nodiscard]] static std::optional<Context> context_inside(const Surveyor& surveyor, const KnownTag& element);

  /// With a `guess`, which must outlive it, it reads ahead for another surveyor to `adopt`.
  Surveyor(Survey& survey, const Limits& limits, const Context* guess = nullptr)
      : survey_(survey), limits_(limits), guess_(guess) {}

  void start_document(const std::string& name);
  /// The shape of the latest document's root.
  [[nodiscard]] const Shape* root() const { return frames_.front().last_child; }

  /// Returns how many of the open elements were open at the last call too.
  std::size_t count_lasting_elements();

  /// Counts in what `speculative` has read since its `start_document`, as the next children of the open element;
  /// `first` is the first of them. All that the speculative reader read before must have been adopted, for children of
  /// the same path. False, with nothing changed, if it met a path, a declaration or markup that is new here: those are
  /// learnt only by reading, so that the survey does not depend on who read what.
  [[nodiscard]] bool adopt(Surveyor& speculative, const Shape& first);

  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& /*position*/) override {
    Shape& shape = enter(tag, attributes);
    if (open_ == &frames_.back()) grow();
    const bool keeps_space = has_space_attributes_ && keeps_space_in(attributes);
    *++open_ = {
        .shape = &shape, .has_attributes = !attributes.empty(), .nil = nil_of(attributes), .keeps_space = keeps_space};
    text_size_ = 0;
  }

  void text(std::string_view piece) override {
    open_->has_words = open_->has_words || !is_blank(piece);
    open_->has_kept_space = open_->keeps_space;
    if (open_->last_child != nullptr) return;
    const std::size_t size = std::min(piece.size(), Values::longest_example - text_size_);
    const bool was_full = text_size_ == Values::longest_example;
    std::memcpy(text_.data() + text_size_, piece.data(), size);
    text_size_ += size;
    if (text_size_ == Values::longest_example && !open_->shape->values.is_settled()) [[unlikely]] {
      check_long_text(piece.substr(size), !was_full);
    }
  }

  void end(const Tag& tag, const XmlPosition& /*position*/) override {
    const Frame& frame = *open_--;
    if (frame.last_child == nullptr) {
      note_leaf(tag, *frame.shape, {text_.data(), text_size_}, frame.has_attributes,
                text_size_ == 0 ? frame.nil : Nil::no);
      if (text_size_ == Values::longest_example && !long_text_.holds()) [[unlikely]] {
        frame.shape->values.merge({.kind = TypeKind::text});
      }
    } else if (frame.has_words) {
      frame.shape->markup = Markup::mixed;
    } else if (frame.has_kept_space && frame.shape->markup == Markup::no) {
      frame.shape->markup = Markup::spaced;
    }
  }

  [[nodiscard]] bool wants_text() const { return open_->last_child == nullptr || open_->keeps_space; }

  void leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view text, const XmlPosition& /*at*/) {
    Shape& shape = enter(tag, attributes);
    note_leaf(tag, shape, text, !attributes.empty(), text.empty() ? nil_of(attributes) : Nil::no);
  }

 private:
  enum class Nil : std::uint8_t { no, spelt_true, spelt_otherwise };
  struct Frame {
    Shape* shape = nullptr;
    Shape* last_child = nullptr;
    bool has_words = false;
    bool has_attributes = false;
    Nil nil = Nil::no;
    bool keeps_space = false;  ///< xml:space="preserve" applies
    bool has_kept_space = false;
    bool has_lasted = false;
  };
  /// For a shape or attribute of a speculative surveyor: the adopter's own, and the counts that it has taken over.
  template <class Own>
  struct Twin {
    Own* own = nullptr;
    std::uint64_t count = 0;
    std::uint64_t nils = 0;
    std::uint64_t repetitions = 0;
  };

  Shape& enter(const Tag& tag, std::span<const Attribute> attributes) {
    Shape& shape = tag.memo != nullptr ? *static_cast<Shape*>(tag.memo) : learn(tag);
    ++shape.count;
    Shape::Site& site = shape.site;
    if (const Shape* previous = open_->last_child) {
      if (!site.comes_after(previous->site)) learn_order(*previous, shape);
      if (site.last_parent == open_->shape->count) site.count_repetitions(1);
    }
    site.last_parent = open_->shape->count;
    open_->last_child = &shape;
    for (const Attribute& attribute : attributes) {
      void* const memo = attribute.name->memo;
      AttributeShape& known = memo != nullptr ? *static_cast<AttributeShape*>(memo) : learn(shape, *attribute.name);
      ++known.count;
      note_value(tag, known.values, attribute.value);
    }
    return shape;
  }

  void note_leaf(const Tag& tag, Shape& shape, std::string_view text, bool has_attributes, Nil nil) {
    shape.has_text |= !text.empty();
    shape.has_bare |= !has_attributes;
    if (nil == Nil::no) {
      note_value(tag, shape.values, text);
    } else if (nil == Nil::spelt_true) {
      ++shape.nils;
    }
  }

  void note_value(const Tag& tag, Values& values, std::string_view text) {
    types_.note(values, text);
    if (has_rebound_prefixes_) [[unlikely]] {
      note_prefix(tag, values, text);
    }
  }
  void note_prefix(const Tag& tag, Values& values, std::string_view text);
  /// `text_` has only the start of a text, and whether it is base64 depends on all of it.
  void check_long_text(std::string_view rest, bool is_first);
  /// For a child of the open element.
  [[nodiscard]] bool keeps_space_in(std::span<const Attribute> attributes) const;

  [[nodiscard]] Nil nil_of(std::span<const Attribute> attributes) const {
    return has_nils_ ? find_nil(attributes) : Nil::no;
  }
  [[nodiscard]] static Nil find_nil(std::span<const Attribute> attributes);

  [[nodiscard]] ShapeName name_of(const XmlName& name, const Tag* element) const;
  Shape& learn(const Tag& tag);
  AttributeShape& learn(Shape& owner, const XmlName& name);
  void learn_order(const Shape& previous, Shape& shape);
  Shape& child_named(Shape& parent, const Tag& tag);
  [[nodiscard]] bool is_in_markup() const;
  [[nodiscard]] bool recurs_irregularly() const;
  void count_path();
  void grow();

  // surveyor_adoption.cpp
  [[nodiscard]] bool find_twins(Surveyor& speculative, const Shape& theirs, Shape& own);
  static void add_children(Surveyor& speculative, const Shape& theirs);

  Survey& survey_;
  Limits limits_;
  const Context* guess_;
  std::string document_;
  std::vector<Frame> frames_ = std::vector<Frame>(64);
  Frame* open_ = frames_.data();
  TypeDetector types_;
  std::array<char, Values::longest_example + padding> text_{};  ///< the first bytes of the open element's text
  std::size_t text_size_ = 0;
  Base64Check long_text_;
  // Most documents have none of these, and are spared the search for them.
  bool has_nils_ = false;
  bool has_space_attributes_ = false;
  bool has_rebound_prefixes_ = false;

  std::map<std::pair<const Shape*, ExpandedName>, Shape*> children_;
  std::map<std::pair<const Shape*, ExpandedName>, AttributeShape*> attributes_;
  std::size_t paths_ = 0;
  // These take whatever lies inside markup.
  Shape ignored_;
  AttributeShape ignored_attribute_;

  // Only when it reads ahead: the twins, and the pairs of neighbouring elements that are yet to be adopted.
  std::unordered_map<const Shape*, Twin<Shape>> twins_;
  std::unordered_map<const AttributeShape*, Twin<AttributeShape>> attribute_twins_;
  std::vector<std::pair<const Shape*, const Shape*>> new_neighbours_;
};

}  // namespace xmlmap::inference

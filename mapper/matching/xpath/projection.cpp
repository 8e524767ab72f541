#include "mapper/matching/xpath/projection.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "model/load/mapping_xpath.hpp"

namespace xmlmap::flattening {
namespace {

bool path_ends_in(const Tag* tag, std::span<const std::string> names) {
  for (; !names.empty() && tag != nullptr; names = names.first(names.size() - 1), tag = tag->parent) {
    if (names.back() != tag->local) return false;
  }
  return names.empty() || names.back().empty();
}

bool keeps_attribute_of(const Tag& tag, std::span<const std::string> path) {
  return path.back().starts_with('@') && path_ends_in(&tag, path.first(path.size() - 1));
}

}  // namespace

std::string_view uri_for_xpath(const Plan& plan, const XmlName& name, bool is_attribute, const std::string& root_uri) {
  const Namespaces& namespaces = plan.mapping().namespaces;
  if (namespaces.by_prefix) return uri_as_written(name.prefix());
  if (namespaces.ignore) return name.uri == xml_namespace ? xml_namespace : "";
  if (name.uri.empty() && is_attribute) return {};
  return namespaces.first_listed(name.uri.empty() && !plan.has_default_namespace() ? root_uri : name.uri);
}

const Projection::Element* Projection::around(std::uint64_t offset, std::size_t depth) const {
  const Element* element = &*std::prev(std::ranges::upper_bound(elements, offset, {}, &Element::begin));
  while (element->depth > depth) {
    element = &*std::ranges::lower_bound(elements, tree.parent(element->node), {}, &Element::node);
  }
  return element->depth == depth && offset < element->end ? element : nullptr;
}

const Projector::Use& Projector::use_of(const Tag& tag) const {
  static std::array<Use, 8> uses = [] {
    std::array<Use, 8> all;
    for (unsigned bits = 0; bits < all.size(); ++bits) {
      all[bits] = {.is_scope = (bits & 4) != 0, .is_kept = (bits & 2) != 0, .has_kept_attribute = (bits & 1) != 0};
    }
    return all;
  }();
  if (tag.memo == nullptr) {
    const ProjectionPlan& plan = plan_.projection();
    // Only the outermost of scopes inside each other counts.
    const bool is_scope = !is_in_scope_ && std::ranges::any_of(plan.scopes, [&](const ProjectionPlan::Scope& scope) {
      return (scope.name == "*" || scope.name == tag.local) && open_.size() + 1 >= scope.least_depth;
    });
    const bool is_kept = std::ranges::any_of(plan.paths, [&](const auto& path) { return path_ends_in(&tag, path); });
    const bool has_kept_attribute =
        std::ranges::any_of(plan.paths, [&](const auto& path) { return keeps_attribute_of(tag, path); });
    tag.memo = &uses[is_scope << 2 | is_kept << 1 | has_kept_attribute];
  }
  return *static_cast<const Use*>(tag.memo);
}

bool Projector::has_kept_attribute(const Tag& tag, std::span<const Attribute> attributes) const {
  return std::ranges::any_of(plan_.projection().paths, [&](const std::vector<std::string>& path) {
    const auto is_named = [&](const Attribute& some) {
      return some.name->local == std::string_view(path.back()).substr(1);
    };
    return std::ranges::any_of(attributes, is_named) && keeps_attribute_of(tag, path);
  });
}

void Projector::start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) {
  const Use& use = use_of(tag);
  if (open_.empty()) root_uri_ = tag.uri;
  open_.push_back({.tag = &tag, .begin = position.extent().begin, .is_scope = use.is_scope});
  is_in_scope_ |= use.is_scope;
  if (!is_in_scope_) return;
  if (use.is_kept && kept_depth_ == 0) kept_depth_ = open_.size();
  if (kept_depth_ > 0 || (use.has_kept_attribute && has_kept_attribute(tag, attributes)))
    keep_open_elements(attributes, position);
}

/// Only the innermost gets its attributes. An element whose attributes are needed was kept at its own start.
void Projector::keep_open_elements(std::span<const Attribute> attributes, const XmlPosition& position) {
  while (open_in_tree_ < open_.size()) {
    OpenElement& open = open_[open_in_tree_++];
    builder_->start(*open.tag, &open == &open_.back() ? attributes : std::span<const Attribute>(), position);
    open.element = projection_->elements.size();
    projection_->elements.push_back({.begin = open.begin,
                                     .node = projection_->tree.open_element(),
                                     .depth = static_cast<std::uint32_t>(open_in_tree_)});
  }
}

void Projector::end(const Tag& tag, const XmlPosition& position) {
  if (open_in_tree_ == open_.size()) {
    --open_in_tree_;
    builder_->end(tag, position);
    projection_->elements[open_.back().element].end = position.extent().end;
  }
  if (kept_depth_ == open_.size()) kept_depth_ = 0;
  const bool ends_scope = open_.back().is_scope;
  open_.pop_back();
  if (!ends_scope) return;
  is_in_scope_ = false;
  // The earlier pieces need not wait any longer.
  if (spans_pieces_) start_projection(position.extent().end + 1);
}

void Projector::leaf(const Tag& tag, std::span<const Attribute> attributes, std::string_view content,
                     const XmlPosition& position) {
  if (kept_depth_ == 0 && use_of(tag).is_none()) return;
  start(tag, attributes, position);
  if (!content.empty()) text(content);
  end(tag, position);
}

void Projector::text(std::string_view piece) {
  if (wants_text()) builder_->text(piece);
}

void Projector::aside(std::string_view markup) {
  if (wants_text()) builder_->aside(markup);
}

void Projector::start_projection(std::uint64_t offset) {
  if (projection_) {
    projection_->tree.finish();
    of_piece_.push_back(std::move(projection_));
  }
  projection_ = std::make_shared<Projection>();
  projection_->begin = offset;
  const auto namespace_for = [this](const XmlName& name, bool is_attribute) {
    return uri_for_xpath(plan_, name, is_attribute, root_uri_);
  };
  builder_.emplace(projection_->tree, DocumentBuilder::Options{.namespace_for = namespace_for});
  builder_->clear();
  open_in_tree_ = 0;
  spans_pieces_ = false;
}

Projections Projector::end_piece(std::uint64_t offset) {
  if (!is_in_scope_) {
    start_projection(offset);
  } else {
    spans_pieces_ = true;
    of_piece_.push_back(projection_);
  }
  return std::exchange(of_piece_, {});
}

}  // namespace xmlmap::flattening

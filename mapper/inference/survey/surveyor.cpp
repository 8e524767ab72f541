#include "mapper/inference/survey/surveyor.hpp"

#include <utility>

#include "model/qname.hpp"
#include "model/step.hpp"
#include "model/support/limit_errors.hpp"

namespace xmlmap::inference {
namespace {

/// More names of one namespace than this among the children of one path are data, as in <sku123>, and no table could
/// hold them.
constexpr std::size_t most_child_names = 1000;
constexpr std::size_t most_child_names_in_all = 4000;
constexpr std::size_t most_declarations = 200;
/// Later passes call themselves for each level, however far the limit on depth is raised.
constexpr std::ptrdiff_t deepest_survey = 2000;

const std::string& root_uri_of(const Tag& tag) {
  const Tag* root = &tag;
  while (root->parent != nullptr) root = root->parent;
  return root->uri;
}

bool is_space_attribute(const XmlName& name) { return name.local == "space" && name.uri == xml_namespace; }

bool is_nil_attribute(const XmlName& name) { return name.local == "nil" && name.uri == xsi_namespace; }

}  // namespace

std::optional<Surveyor::Context> Surveyor::context_inside(const Surveyor& surveyor, const KnownTag& element) {
  if (element.depth == 0 || surveyor.frames_[element.depth].keeps_space || surveyor.has_rebound_prefixes_)
    return std::nullopt;
  return Context{.parent = surveyor.frames_[element.depth].shape, .root_uri = root_uri_of(element)};
}

/// `element` is null for an attribute.
ShapeName Surveyor::name_of(const XmlName& name, const Tag* element) const {
  ShapeName seen{.expanded = {name.uri, name.local}, .prefix = std::string(name.prefix())};
  const Namespaces* const namespaces = survey_.namespaces;
  if (namespaces == nullptr || name.uri == xsi_namespace || name.uri == xml_namespace) return seen;
  if (element != nullptr || !name.uri.empty()) seen.expanded.uri = namespaces->first_listed(name.uri);
  const auto claims_it = [&](const Namespaces::Binding& binding) {
    return binding.prefix.empty() || binding.uri == seen.uri();
  };
  const bool is_plain = element != nullptr &&
                        name.uri == (guess_ != nullptr ? guess_->root_uri : root_uri_of(*element)) &&
                        std::ranges::none_of(namespaces->bindings, claims_it);
  if (namespaces->ignore || is_plain) seen.expanded.uri = namespaces->by_prefix ? seen.prefix : "";
  return seen;
}

void Surveyor::start_document(const std::string& name) {
  if (std::exchange(document_, name) != name) ++survey_.files;
  ++survey_.top.count;
  open_ = frames_.data();
  *open_ = {.shape = &survey_.top};
  new_neighbours_.clear();
}

std::size_t Surveyor::count_lasting_elements() {
  std::size_t count = 0;
  for (Frame& frame : std::span(frames_.data() + 1, open_ + 1)) count += std::exchange(frame.has_lasted, true);
  return count;
}

void Surveyor::learn_order(const Shape& previous, Shape& shape) {
  std::vector<bool>& follows = shape.site.follows;
  if (previous.site.index >= follows.size()) follows.resize(previous.site.index + 1);
  follows[previous.site.index] = true;
  if (guess_ != nullptr) new_neighbours_.emplace_back(&previous, &shape);
}

void Surveyor::grow() {
  const std::ptrdiff_t depth = open_ - frames_.data();
  frames_.resize(2 * frames_.size());
  open_ = frames_.data() + depth;
}

Surveyor::Nil Surveyor::find_nil(std::span<const Attribute> attributes) {
  for (const Attribute& attribute : attributes) {
    if (!is_nil_attribute(*attribute.name)) continue;
    return attribute.value == "true" ? Nil::spelt_true : attribute.value == "1" ? Nil::spelt_otherwise : Nil::no;
  }
  return Nil::no;
}

bool Surveyor::keeps_space_in(std::span<const Attribute> attributes) const {
  const auto own = std::ranges::find_if(attributes, [](const Attribute& one) { return is_space_attribute(*one.name); });
  return own == attributes.end() ? open_->keeps_space : own->value == "preserve";
}

void Surveyor::note_prefix(const Tag& tag, Values& values, std::string_view text) {
  const std::optional<QName> name = parse_qname(text);
  if (!name || name->prefix.empty()) return;
  const std::optional<std::string_view> uri = namespace_of(tag, name->prefix);
  const auto first = std::ranges::find(survey_.declarations, name->prefix, &NamespaceDeclaration::prefix);
  if (!uri || first == survey_.declarations.end() || first->uri == *uri) return;
  values.has_rebound_prefix = survey_.has_qnames = true;
}

void Surveyor::check_long_text(std::string_view rest, bool is_first) {
  if (is_first) {
    long_text_ = {};
    long_text_.add({text_.data(), text_size_});
  }
  long_text_.add(rest);
}

void Surveyor::count_path() {
  if (++paths_ > limits_.names) throw too_many_names(limits_, {document_});
}

bool Surveyor::is_in_markup() const {
  return open_->shape == &ignored_ ||
         std::any_of(frames_.data(), static_cast<const Frame*>(open_ + 1), [&](const Frame& frame) {
           return frame.shape == &ignored_ || frame.shape->markup != Markup::no || frame.has_words;
         });
}

/// True if the open element has been nested in its namesakes often, and by different ways. Such paths multiply.
bool Surveyor::recurs_irregularly() const {
  const auto is_namesake = [](const Frame& a, const Frame& b) {
    return a.shape->name.expanded == b.shape->name.expanded;
  };
  std::vector<const Frame*> rounds;
  for (const Frame* frame = frames_.data() + 1; frame <= open_; ++frame) {
    if (is_namesake(*frame, *open_)) rounds.push_back(frame);
  }
  if (rounds.size() <= most_rounds) return false;
  const std::span last = std::span(rounds).last(most_rounds + 1);
  for (std::size_t i = 2; i < last.size(); ++i) {
    if (!std::equal(last[0], last[1], last[i - 1], last[i], is_namesake)) return true;
  }
  return false;
}

Shape& Surveyor::child_named(Shape& parent, const Tag& tag) {
  ShapeName name = name_of(tag, &tag);
  if (const auto known = children_.find({&parent, name.expanded}); known != children_.end()) return *known->second;
  if (parent.children.empty() && &parent != &survey_.top) {
    if (recurs_irregularly()) parent.markup = Markup::recursive;
    if (paths_ > most_paths || open_ - frames_.data() >= deepest_survey) parent.markup = Markup::deep;
    if (parent.markup != Markup::no) return ignored_;
  }
  const auto is_in_its_namespace = [&](const Shape& child) { return child.name.uri() == name.uri(); };
  if (parent.children.size() >= most_child_names &&
      (children_.contains({&parent, {name.uri(), "*"}}) || parent.children.size() >= most_child_names_in_all ||
       std::cmp_greater_equal(std::ranges::count_if(parent.children, is_in_its_namespace), most_child_names))) {
    name.expanded.local = "*";
  }
  Shape*& child = children_[{&parent, name.expanded}];
  if (child == nullptr) {
    count_path();
    child = &parent.add_child(std::move(name));
  }
  return *child;
}

Shape& Surveyor::learn(const Tag& tag) {
  survey_.has_plain_elements |= tag.uri.empty();
  std::vector<NamespaceDeclaration>& known = survey_.declarations;
  for (const NamespaceDeclaration& declaration : tag.declarations) {
    const auto first = std::ranges::find(known, declaration.prefix, &NamespaceDeclaration::prefix);
    has_rebound_prefixes_ |= !declaration.prefix.empty() && first != known.end() && first->uri != declaration.uri;
    if (known.size() < most_declarations && std::ranges::count(known, declaration) == 0) known.push_back(declaration);
  }
  // An element with words before its first child is markup even if its end is never seen.
  if (open_->has_words) open_->shape->markup = Markup::mixed;
  Shape& shape = is_in_markup() ? ignored_ : child_named(*open_->shape, tag);
  tag.memo = &shape;
  return shape;
}

AttributeShape& Surveyor::learn(Shape& owner, const XmlName& name) {
  has_nils_ |= is_nil_attribute(name);
  has_space_attributes_ |= is_space_attribute(name);
  survey_.has_qnames |= &owner != &ignored_ && name.local == "type" && name.uri == xsi_namespace;
  AttributeShape* attribute = &ignored_attribute_;
  if (&owner != &ignored_) {
    ShapeName seen = name_of(name, nullptr);
    AttributeShape*& known = attributes_[{&owner, seen.expanded}];
    if (known == nullptr) {
      count_path();
      known = &owner.attributes.emplace_back(AttributeShape{.name = std::move(seen)});
    }
    attribute = known;
  }
  name.memo = attribute;
  return *attribute;
}

}  // namespace xmlmap::inference

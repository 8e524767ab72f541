#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "mapper/inference/passes.hpp"
#include "model/step.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::inference {
namespace {

/// Schemas write "these fields, in any order" as a repeating choice. With more branches than this, the samples decide
/// whether a simple one repeats, if they have it often enough to tell.
constexpr std::size_t widest_true_choice = 5;
constexpr std::uint64_t telling_count = 10;

const ExpandedName xsi_type{std::string(xsi_namespace), "type"};

bool is_loose_field(const Shape& child, const ContentModel& content, const ContentModel::Places& places) {
  const ContentModel::Leaf& leaf = content.leaves()[places.front()];
  if (places.size() > 1 || leaf.particle->max > 1 || !child.children.empty() || child.count < telling_count)
    return false;
  return std::ranges::any_of(leaf.path, [](const ContentModel::Leaf::Link& link) {
    return link.group->kind == Particle::Kind::choice && link.group->parts.size() > widest_true_choice;
  });
}

[[noreturn]] void refuse_sample(const Schema& schema, const std::string& path) {
  throw Error(ErrorCode::data, {schema.source},
              fmt::format("the samples have {}, which this schema does not allow", path),
              "name the schema of the samples' version, or infer from the samples alone");
}

void check_element(Shape& shape, const ElementDeclaration& element, const std::string& path, ContentModels& models) {
  const bool has_xsi_type =
      std::ranges::any_of(shape.attributes, [](const AttributeShape& one) { return one.name.expanded == xsi_type; });
  const std::vector<const ElementType*> types = element.possible_types();
  const ContentModel& content = *(has_xsi_type ? models.with_derived(types) : models.of(types));
  const Schema& schema = content.schema();
  shape.content = &content;
  for (AttributeShape& attribute : shape.attributes) {
    const ExpandedName name = attribute.name.in(schema);
    if (!content.allows_attribute(name) && attribute.name.uri() != xsi_namespace) {
      refuse_sample(schema, path + "/@" + attribute.name.qualified());
    }
    const AttributeDeclaration* declaration = content.attribute(name);
    // A DTD has no types, so there the samples decide.
    if (declaration && !schema.is_dtd()) attribute.rule = &declaration->value;
  }
  for (Shape& child : shape.children) {
    if (child.name.is_wildcard()) continue;
    const ExpandedName name = child.name.in(schema);
    const ContentModel::Places places = content.places_of(name);
    if (places.empty()) refuse_sample(schema, path + '/' + child.name.qualified());
    // A wildcard repeats to allow several names, which says nothing about one of them.
    if (content.declared().contains(name) && !is_loose_field(child, content, places)) {
      child.site.repeats |= content.may_repeat(places);
    }
    if (const ElementDeclaration* inner = content.declaration_of(name)) {
      check_element(child, *inner, path + '/' + child.name.qualified(), models);
    }
  }
}

void list_used(const Particle& particle, std::set<const ElementDeclaration*>& used) {
  used.insert(particle.element);
  for (const Particle& part : particle.parts) list_used(part, used);
}

const ElementDeclaration& choose_root(const Schema& schema, const std::string& wanted) {
  std::vector<const ElementDeclaration*> roots = schema.roots;
  if (!wanted.empty()) {
    for (const auto& global : schema.globals) roots.push_back(global.second);
    for (const ElementDeclaration* root : roots) {
      if (root->name.local == wanted || root->name.local == wanted.substr(wanted.find(':') + 1)) return *root;
    }
  }
  roots = likely_roots(schema);
  if (wanted.empty() && roots.size() == 1) return *roots.front();

  std::vector<std::string> names;
  for (const ElementDeclaration* root : wanted.empty() ? roots : schema.roots) names.push_back(root->name.local);
  if (names.empty())
    throw Error(ErrorCode::usage, {schema.source}, "the schema declares no element that can be a root");
  if (!wanted.empty()) {
    throw Error(ErrorCode::usage, {schema.source}, "the schema has no root element " + wanted,
                suggestion(wanted, names));
  }
  throw Error(ErrorCode::usage, {schema.source}, "the schema has several root elements",
              "pick one with --root NAME, or add a sample; " + suggestion("", names));
}

/// Makes shapes for what a schema allows, a level at a time.
class SchemaExpander {
 public:
  SchemaExpander(ContentModels& models, std::size_t budget) : models_(models), budget_(budget) {}

  void expand(Shape& top, const ElementDeclaration& root, std::size_t depth) {
    if (Shape* shape = add_element(top, root, nullptr)) keep_if_empty(*shape, root);
    std::size_t done = 0;
    for (std::size_t level = 0; done < made_.size(); ++level) {
      const std::size_t end = made_.size();
      for (std::size_t i = done; i < end && level < depth && (level == 0 || paths_ <= budget_); ++i)
        add_children(made_[i]);
      if (level >= depth || (level > 0 && paths_ > budget_)) return stop_at(done, end);
      done = end;
    }
  }

 private:
  struct Made {
    Shape* shape = nullptr;
    const ElementDeclaration* element = nullptr;
    const Made* parent = nullptr;
  };

  void stop_at(std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (!made_[i].shape->content->leaves().empty()) made_[i].shape->keep_as_markup(Markup::deep);
    }
  }

  /// Nothing if it has a prefix to which the DTD gives no namespace.
  [[nodiscard]] std::optional<ShapeName> shape_name(const ExpandedName& name, const std::string& plain_uri) const {
    const Schema& schema = models_.schema();
    if (!schema.is_dtd())
      return ShapeName{name, schema.prefixes.contains(name.uri) ? schema.prefixes.at(name.uri) : ""};
    const std::size_t colon = name.local.find(':');
    if (colon == std::string::npos) return ShapeName{{plain_uri, name.local}};
    const std::string prefix = name.local.substr(0, colon);
    if (prefix == "xml") return ShapeName{{std::string(xml_namespace), name.local.substr(colon + 1)}, prefix};
    for (const auto& [uri, bound] : schema.prefixes) {
      if (bound == prefix) return ShapeName{{uri, name.local.substr(colon + 1)}, prefix};
    }
    return std::nullopt;
  }

  /// With its derived types if they have more to offer.
  const ContentModel& content_of(const ElementDeclaration& element) {
    const ElementType& type = *element.type;
    const ContentModel& own = *models_.of(element.possible_types());
    if (type.derived.empty() || !element.alternatives.empty()) return own;
    const ContentModel& all = *models_.with_derived({&type});
    const bool offers_more =
        all.declared().size() > own.declared().size() || all.attributes().size() > own.attributes().size();
    return type.abstract || offers_more ? all : own;
  }

  Shape* add_element(Shape& parent, const ElementDeclaration& element, const Made* outer) {
    const std::string& own_default = element.type->default_namespace;
    const auto name =
        shape_name(element.name, own_default.empty() && parent.name.prefix.empty() ? parent.name.uri() : own_default);
    if (!name) return nullptr;
    Shape& shape = parent.add_child(*name);
    const ContentModel& content = content_of(element);
    shape.content = &content;
    if (content.types().size() > 1 && element.alternatives.empty())
      shape.attributes.push_back({.name = {xsi_type, "xsi"}});
    add_attributes(shape);
    paths_ += 1 + shape.attributes.size();

    const bool has_text = std::ranges::any_of(content.types(), &ElementType::has_text);
    shape.has_text = has_text;
    shape.has_bare =
        content.leaves().empty() && std::ranges::none_of(content.attributes(), &AttributeDeclaration::required);
    if ((element.alternatives.empty() ? element.type->has_text : has_text) && !content.leaves().empty()) {
      shape.markup = content.declared().empty() ? Markup::open : Markup::mixed;
    }
    for (const Made* around = outer; around && shape.markup == Markup::no; around = around->parent) {
      if (around->element->name == element.name && around->element->type == element.type)
        shape.markup = Markup::recursive;
    }
    if (shape.markup == Markup::no) made_.push_back({&shape, &element, outer});
    return &shape;
  }

  void add_attributes(Shape& shape) const {
    for (const AttributeDeclaration& attribute : shape.content->attributes()) {
      const auto name = shape_name(attribute.name, "");
      if (name && !(attribute.required && attribute.fixed))
        shape.attributes.push_back({.name = *name, .rule = &attribute.value});
    }
  }

  static bool is_branch(const ContentModel::Leaf& leaf) {
    return leaf.path.back().group->kind == Particle::Kind::choice;
  }

  static void keep_if_empty(Shape& shape, const ElementDeclaration& element) {
    shape.has_bare = shape.content->may_be_empty() &&
                     std::ranges::none_of(shape.content->attributes(), &AttributeDeclaration::required);
    keep_if_nil(shape, element);
  }

  static void keep_if_nil(Shape& shape, const ElementDeclaration& element) {
    if (element.nillable) shape.attributes.push_back({.name = {{xsi_type.uri, "nil"}, "xsi"}});
  }

  void add_children(const Made& made) {
    const ContentModel& content = *made.shape->content;
    ContentModel::Places all(content.leaves().size());
    std::iota(all.begin(), all.end(), 0);
    const std::vector<const Particle*> required = content.required(all);
    for (std::size_t place = 0; place < content.leaves().size(); ++place) {
      const ElementDeclaration* element = content.leaves()[place].particle->element;
      const ContentModel::Places& places = element ? content.declared().at(element->name) : content.wildcards();
      if (places.front() != place) continue;
      if (element == nullptr) {
        made.shape->add_child({}).kind = Shape::Kind::any;
      } else if (Shape* child = add_element(*made.shape, *element, &made)) {
        child->site.repeats = content.may_repeat(places);
        // Build writes a required element in any case, and an optional one is no loss if it is merely empty.
        const Particle* particle = content.leaves()[place].particle;
        const bool is_plain =
            particle->min == 0 ? !is_branch(content.leaves()[place]) : std::ranges::count(required, particle) != 0;
        if (child->site.repeats || !is_plain) {
          keep_if_empty(*child, *element);
        } else if (particle->min == 0) {
          keep_if_nil(*child, *element);
        }
      }
    }
  }

  ContentModels& models_;
  std::size_t budget_;
  std::size_t paths_ = 0;
  std::deque<Made> made_;
};

}  // namespace

void check_against_schema(Shape& top, ContentModels& models) {
  const Schema& schema = models.schema();
  for (Shape& root : top.children) {
    const auto global = schema.globals.find(root.name.in(schema));
    if (global == schema.globals.end()) {
      refuse_sample(schema,
                    "the root " + root.name.local() + (root.name.uri().empty() ? "" : " in " + root.name.uri()));
    }
    check_element(root, *global->second, root.name.qualified(), models);
  }
}

std::vector<const ElementDeclaration*> likely_roots(const Schema& schema) {
  std::set<const ElementDeclaration*> used;
  for (const ElementType& type : schema.types) list_used(type.content, used);
  std::vector<const ElementDeclaration*> roots = schema.roots;
  std::erase_if(roots, [&](const ElementDeclaration* root) { return used.contains(root); });
  return roots.empty() ? schema.roots : roots;
}

Survey survey_schema(ContentModels& models, const std::string& root, std::optional<std::size_t> depth) {
  Survey survey;
  SchemaExpander(models, depth ? most_paths : readable_paths)
      .expand(survey.top, choose_root(models.schema(), root), std::min(depth.value_or(deepest_shape), deepest_shape));
  if (survey.top.children.empty()) {
    throw Error(ErrorCode::usage, {models.schema().source}, "the DTD does not say what the root's prefix stands for",
                "add a sample");
  }
  if (!models.schema().is_dtd()) survey.top.children.front().name.prefix.clear();
  return survey;
}

}  // namespace xmlmap::inference

#include "importer/connect/connect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "importer/script/rows.hpp"
#include "model/schema/schema.hpp"
#include "model/support/nearest.hpp"
#include "model/write/prefixes.hpp"

namespace xmlmap::importing {
namespace {

/// The particles under `group`, the outer ones first.
std::vector<const Particle*> particles_in(const Particle& group) {
  std::vector<const Particle*> all;
  for (const Particle& part : group.parts) {
    all.push_back(&part);
    const std::vector<const Particle*> inside = particles_in(part);
    all.insert(all.end(), inside.begin(), inside.end());
  }
  return all;
}

/// Where fields are looked for: an element, or an unnamed group in its content.
struct Composite {
  const ElementDeclaration* element = nullptr;
  const Particle* group = nullptr;
  YamlDraft* node = nullptr;
  std::string loop;
  bool is_not_nullable = false;
  bool repeats = false;  ///< within the loop
  std::vector<const ElementType*> around;

  [[nodiscard]] bool is_unnamed() const { return group != &element->type->content; }
  [[nodiscard]] std::vector<const Particle*> particles() const {
    std::vector<const Particle*> all = particles_in(*group);
    if (!is_unnamed()) all.insert(all.begin(), group);
    return all;
  }
  [[nodiscard]] std::vector<std::string> child_names() const {
    std::vector<std::string> names;
    for (const Particle* part : particles()) {
      if (part->element != nullptr && std::ranges::count(names, part->element->name.local) == 0)
        names.push_back(part->element->name.local);
    }
    return names;
  }
};

class ExtractTranslator {
 public:
  ExtractTranslator(Script& script, const Schema& schema, std::shared_ptr<Source> source)
      : script_(script), schema_(schema), source_(std::move(source)) {}

  /// Fills the mapping of the source, and gives the name of its table.
  std::string translate(ExtractField layout) {
    const ElementDeclaration& root = root_for(layout);
    if (layout.name != root.name.local && layout.fields.size() == 1 && layout.fields[0].name == root.name.local) {
      layout = ExtractField(layout.fields[0]);
    }
    if (schema_.is_dtd()) source_->mapping.yaml["namespaces"] = "ignore";
    Composite top{&root, &root.type->content, &source_->mapping.yaml["tree"][step_for(root.name)]};
    add_inside(layout, top);
    if (parents_.empty()) open_loop(root.name.local, top);
    choose_loops();
    return add_table({.label = "combinations", .source = source_, .loops = loops_}, columns_);
  }

 private:
  /// The element that the layout is named after, else the one that no other holds.
  [[nodiscard]] const ElementDeclaration& root_for(const ExtractField& layout) const {
    std::vector<const ElementDeclaration*> roots = schema_.roots;
    for (const ElementDeclaration* root : roots) {
      if (root->name.local == layout.name) return *root;
    }
    for (const ElementType& type : schema_.types) {
      for (const Particle* part : particles_in(type.content)) std::erase(roots, part->element);
      std::erase(roots, type.content.element);
    }
    if (roots.size() != 1) throw Untranslatable("the schema has no element " + layout.name + ", and no single root");
    return *roots[0];
  }

  std::string step_for(const ExpandedName& name) {
    if (schema_.is_dtd()) return name.local;
    std::string step = prefixes_.spell({.uri = name.uri, .local = name.local});
    if (!prefixes_.added().empty()) source_->mapping.yaml["namespaces"] = prefixes_.draft();
    return step;
  }

  void open_loop(const std::string& name, Composite& composite) {
    const std::string loop = source_->names.fresh_table(name + "_records");
    parents_.emplace_back(loop, composite.loop);
    source_->free_loops.insert(loop);
    if (composite.is_unnamed()) {
      composite.node =
          &(*composite.node)[(composite.group->kind == Particle::Kind::choice ? "$choice " : "$sequence ") + loop];
      // Rows are told apart by all of the group's children, in their order.
      for (const Particle* part : composite.particles()) {
        if (part->element != nullptr) (*composite.node)[step_for(part->element->name)];
      }
    } else {
      (*composite.node)["$loop"] = loop;
    }
    composite.loop = loop;
    composite.repeats = false;
  }

  void choose_loops() {
    std::set<std::string> around;
    for (const auto& [loop, parent] : parents_) {
      if (std::ranges::count(parents_, loop, &std::pair<std::string, std::string>::second) > 0) continue;
      loops_.push_back(loop);
      around.insert(parent);
    }
    if (around.size() > 1) throw Untranslatable("NORMALIZE stands in separate branches at different depths");
    if (loops_.size() > 1) script_.note("Fields with NORMALIZE that stand side by side give every combination.");
  }

  void add_column(const std::string& wish, YamlDraft& node, const Composite& composite) {
    if (node.has("$column")) throw Untranslatable(wish + " is extracted twice");
    const std::string name = source_->names.fresh(wish);
    node["$column"] = name;
    if (composite.is_not_nullable) node["$default"] = "";
    if (composite.repeats)
      script_.note(name + " may repeat and has no NORMALIZE, so a second value is an error; see $many.");
    columns_.push_back({name, {name}});
  }

  void add_inside(const ExtractField& field, Composite composite) {
    composite.is_not_nullable |= field.is_not_nullable;
    const std::string& own_name = composite.element->name.local;
    if (field.is_normalized) open_loop(field.alias.empty() ? own_name : field.alias, composite);
    for (const ExtractField& inner : field.fields) add_field(inner, composite);
    if (!field.fields.empty()) return;

    const ElementType& type = *composite.element->type;
    if (!composite.is_unnamed()) {
      if (std::ranges::count(composite.around, &type) > 0)
        throw Untranslatable(own_name + " holds itself, so list its fields");
      composite.around.push_back(&type);
      for (const AttributeDeclaration& attribute : type.attributes) add_attribute({}, attribute, composite);
      if (type.has_text) add_text(field.alias.empty() ? own_name : field.alias, composite);
    }
    for (const std::string& name : composite.child_names()) add_element({name}, 0, composite);
  }

  void add_attribute(const ExtractField& field, const AttributeDeclaration& attribute, Composite composite) {
    if (attribute.name.local == "xmlns" || attribute.name.local.starts_with("xmlns:")) return;
    composite.is_not_nullable |= field.is_not_nullable;
    add_column(field.alias.empty() ? attribute.name.local : field.alias,
               (*composite.node)['@' + step_for(attribute.name)], composite);
  }

  void add_text(const std::string& name, const Composite& composite) {
    add_column(name, composite.child_names().empty() ? *composite.node : (*composite.node)["text()"], composite);
  }

  bool add_element(ExtractField field, long long occurrence, const Composite& outer) {
    const std::vector<const Particle*> all = outer.particles();
    const auto is_named = [&](const Particle* part) {
      return part->element != nullptr && part->element->name.local == field.name;
    };
    const auto found = std::ranges::find_if(all, is_named);
    if (found == all.end()) return false;
    const ElementDeclaration& element = *(*found)->element;
    // Where the model has the name twice, the plain name is the first of them.
    if (occurrence == 0 && std::ranges::count_if(all, is_named) > 1 && (*found)->max == 1 && !field.is_normalized)
      occurrence = 1;
    const auto makes_it_repeat = [&](const Particle* part) {
      return part->max > 1 && (part == *found || std::ranges::count(particles_in(*part), *found) > 0);
    };
    Composite inner = outer;
    inner.element = &element;
    inner.group = &element.type->content;
    inner.node = &(*outer.node)[step_for(element.name) + (occurrence > 0 ? fmt::format("[{}]", occurrence) : "")];
    inner.repeats |= occurrence == 0 && std::ranges::any_of(all, makes_it_repeat);
    if (occurrence > 1 && field.alias.empty()) field.alias = fmt::format("{}_{}", field.name, occurrence);
    add_inside(field, inner);
    return true;
  }

  /// The repeating group that a field names, or that a mere list with NORMALIZE is about.
  static const Particle* group_for(const ExtractField& field, long long occurrence, const Composite& composite) {
    for (const Particle* part : composite.particles()) {
      if (part->is_leaf() || part->max <= 1) continue;
      const auto is_first_field = [&](const Particle* inner) {
        return inner->element != nullptr && inner->element->name.local == field.fields[0].name;
      };
      const bool fits = field.name.empty() ? std::ranges::any_of(particles_in(*part), is_first_field)
                                           : (part->kind == Particle::Kind::choice) == (field.name == "CHOICE$");
      if (fits && --occurrence <= 0) return part;
    }
    return nullptr;
  }

  void add_group(const ExtractField& field, long long occurrence, Composite composite) {
    const Particle* group =
        field.name.empty() && !field.is_normalized ? composite.group : group_for(field, occurrence, composite);
    if (group == nullptr)
      throw Untranslatable(
          fmt::format("{} has no such repeating group: {}", composite.element->name.local, field.name));
    if (group != composite.group || !field.name.empty() || field.is_normalized) {
      composite.group = &groups_.emplace_back(*group);
      composite.repeats = true;
    }
    add_inside(field, composite);
  }

  void add_field(ExtractField field, Composite composite) {
    long long occurrence = 0;
    if (const std::size_t open = field.name.rfind('('); open != std::string::npos && field.name.ends_with(')')) {
      occurrence = whole_number(field.name.substr(open + 1, field.name.size() - open - 2)).value_or(0);
      if (occurrence < 1) throw Untranslatable(field.name + " has no occurrence from 1 in its brackets");
      field.name.resize(open);
    }
    if (field.name.empty() || field.name == "SEQUENCE$" || field.name == "CHOICE$")
      return add_group(field, occurrence, composite);
    const std::string& own_name = composite.element->name.local;
    const std::vector<AttributeDeclaration>& attributes = composite.element->type->attributes;
    const auto attribute = std::ranges::find_if(
        attributes, [&](const AttributeDeclaration& each) { return each.name.local == field.name; });
    const bool is_simple = field.fields.empty() && !field.is_normalized && occurrence == 0;
    if (is_simple && field.name == own_name + '$') {
      composite.is_not_nullable |= field.is_not_nullable;
      return add_text(field.alias.empty() ? own_name : field.alias, composite);
    }
    if (attribute != attributes.end() && is_simple && std::ranges::count(composite.child_names(), field.name) > 0) {
      throw Untranslatable(fmt::format("{} has both an attribute and an element {}", own_name, field.name));
    }
    if (attribute != attributes.end() && is_simple) return add_attribute(field, *attribute, composite);
    if (add_element(field, occurrence, composite)) return;
    std::vector<std::string> names = composite.child_names();
    for (const AttributeDeclaration& each : attributes) names.push_back(each.name.local);
    throw Untranslatable(fmt::format("{} has no field {}; {}", own_name, field.name, suggestion(field.name, names)));
  }

  Script& script_;
  const Schema& schema_;
  std::shared_ptr<Source> source_;
  std::vector<std::string> loops_;
  std::vector<NamedValue> columns_;
  std::vector<std::pair<std::string, std::string>> parents_;  ///< each loop, and the one around it
  Prefixes prefixes_;
  std::list<Particle> groups_;  ///< copies, so that a group differs from its element's whole content
};

}  // namespace

Import translate_task(std::string_view text, const std::filesystem::path& file,
                      const std::vector<std::filesystem::path>& schema_files, const Limits& limits) {
  const Task task = parse_task(text, file);
  if (task.extracts.empty()) throw Error(ErrorCode::malformed, {file}, "the task has no option /XMLEXTRACT");
  if (schema_files.empty()) {
    throw Error(ErrorCode::usage, {file}, "the task does not tell attributes from elements",
                "add --schema with the layout's DTD or XSD");
  }
  const std::shared_ptr<const Schema> schema = Schema::load(schema_files, limits);
  std::vector<std::pair<std::string, std::string>> variables{{"input", "-"}};
  for (std::size_t i = 0; i < task.extracts.size(); ++i)
    variables.emplace_back(i == 0 ? "output" : fmt::format("output_{}", i + 1), "-");
  Script script(file, variables);
  for (const std::string& option : task.other_options)
    script.note(fmt::format("The option {} is passed over.", option));
  for (std::size_t i = 0; i < task.extracts.size(); ++i) {
    const std::string& layout = task.extracts[i].name;
    script.begin_step("/XMLEXTRACT " + layout);
    try {
      const auto source = std::make_shared<Source>(layout, InputFile(ShellWord::variable("input")));
      source->mapping.purpose = fmt::format("Extracts the layout {}.", layout);
      const std::string table = ExtractTranslator(script, *schema, source).translate(task.extracts[i]);
      // A DTD also supplies entities and the defaults of attributes.
      if (schema->is_dtd()) source->mapping.yaml["schema"] = std::filesystem::absolute(schema_files[0]).string();
      Run run = source->start_run(script);
      run.add_option("--table", table);
      run.output = ShellWord::variable(variables[i + 1].first);
      script.add_run(run);
    } catch (const Untranslatable& fault) {
      script.refuse(fmt::format("/XMLEXTRACT {}: {}", layout, fault.what()));
    }
  }
  return script.finish();
}

}  // namespace xmlmap::importing

#include "mapper/validating/schematron/rule_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/xml/characters.hpp"
#include "mapper/validating/schematron/instructions.hpp"
#include "mapper/validating/schematron/rule_compiler.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::validating::schematron {
namespace {

bool is_abstract(const SourceNode& node) { return node.token("abstract") == "true"; }

void refuse_other_languages(const SourceNode& root) {
  if (root.is("schema")) return;
  if (root.is_xslt()) root.fail("this is a stylesheet, not Schematron", "name the .sch file that it was made from");
  if (root.name().uri == xpath::schema_namespace) root.fail("this is an XSD, not Schematron", "name it with --schema");
  if (root.name().uri == schematron_namespace) {
    root.fail(fmt::format("this is a <{}>, which is only a part of a rule set", root.name().qualified),
              "name the file that includes it, whose root is <schema>");
  }
  root.fail("this is not ISO Schematron", fmt::format("its root must be <schema xmlns=\"{}\">", schematron_namespace));
}

xpath::Mode mode_of(const SourceNode& root) {
  const std::string binding = lower_case(root.token("queryBinding"));
  if (binding == "xslt2" || binding == "xpath2") return xpath::Mode::standard;
  if (binding.empty() || binding == "xslt" || binding == "xslt1" || binding == "xpath") return xpath::Mode::compatible;
  root.fail(fmt::format("the queryBinding {} is not supported, only xslt and xslt2", in_quotes(binding)),
            "if the rules need no more than XPath 2.0, write xslt2 there");
}

class Loader {
 public:
  explicit Loader(RuleSet& set) : set_(set), sources_(*set.sources), compiler_(set, reader_, referents_) {}

  void load(const std::string& phase) {
    reader_.mode = set_.mode;
    for (const SourceNode& child : sources_.children_of(sources_.root())) sort_out(child);
    set_.prefixes = reader_.prefixes;
    for (const SourceNode& pattern : pattern_sources_) {
      if (!is_abstract(pattern)) patterns_.push_back(instance_of(pattern));
    }
    declare_variables(choose_phase(phase));
    for (const SourceNode& function : functions_) {
      at_source(function, "", [&] { set_.program.declare_function(signature_of(function)); });
    }
    for (const SourceNode& key : keys_) set_.program.declare_key(reader_.name_of(key));

    for (const SourceNode& function : functions_) define_function(function);
    for (const SourceNode& key : keys_) define_key(key);
    for (Global& global : globals_) define_variable(global);
    for (const Instance& pattern : patterns_) {
      if (pattern.is_active) add_pattern(pattern);
    }
  }

 private:
  /// A pattern that is not abstract, with the content of the one that it is an instance of.
  struct Instance {
    SourceNode source;
    std::vector<SourceNode> content;
    std::unordered_map<std::string, std::string> parameters;
    bool is_active = true;
  };
  struct Global {
    SourceNode source;
    const Instance* pattern = nullptr;  ///< null for one of the schema or the phase
    xpath::Variable variable;
    bool is_constant = false;
  };

  void sort_out(const SourceNode& child) {
    if (child.is("ns")) {
      const auto [bound, is_new] = reader_.prefixes.emplace(child.required("prefix"), child.token("uri"));
      if (!is_new && bound->second != child.token("uri")) child.fail("the prefix " + bound->first + " has two URIs");
    } else if (child.is("pattern")) {
      pattern_sources_.push_back(child);
      note_referents(child);
    } else if (child.is("diagnostics") || child.is("properties") || child.is("rules")) {
      note_referents(child);
    } else if (child.is("phase")) {
      phases_.push_back(child);
      set_.phases.push_back(child.required("id"));
    } else if (is_variable(child)) {
      variables_.push_back(child);
    } else if (child.is_xslt("function") || child.is_xslt("key")) {
      (child.is_xslt("key") ? keys_ : functions_).push_back(child);
    } else if (child.is("title")) {
      if (set_.title.empty()) set_.title = normalized_space(child.text());
    } else if (!is_prose(child) && !child.is_xslt("output")) {
      child.refuse();
    }
  }

  void note_referents(const SourceNode& parent) {
    for (const SourceNode& child : sources_.children_of(parent)) {
      if (child.is("rule") && is_abstract(child)) {
        referents_.abstract_rules.emplace(child.required("id"), child);
      } else if (child.is("diagnostic") && parent.is("diagnostics")) {
        referents_.diagnostics.emplace(child.required("id"), child);
      } else if (child.is("property") && parent.is("properties")) {
        referents_.properties.emplace(child.required("id"), child);
      } else if (!parent.is("pattern") && !is_prose(child)) {
        child.refuse();
      }
    }
  }

  Instance instance_of(const SourceNode& source) {
    Instance instance{.source = source, .content = sources_.children_of(source)};
    if (!source.attribute("is-a")) return instance;
    const std::string id = source.required("is-a");
    const auto model = std::ranges::find_if(
        pattern_sources_, [&](const SourceNode& one) { return is_abstract(one) && one.token("id") == id; });
    if (model == pattern_sources_.end()) source.fail("there is no abstract pattern with the id " + in_quotes(id));
    for (const SourceNode& child : std::exchange(instance.content, sources_.children_of(*model))) {
      if (child.is("param")) {
        instance.parameters.emplace(child.required("name"), child.attribute("value").value_or(""));
      } else if (is_prose(child)) {
        instance.content.insert(instance.content.begin(), child);
      } else {
        child.refuse();
      }
    }
    return instance;
  }

  /// Returns its variables.
  std::vector<SourceNode> choose_phase(const std::string& wanted) {
    const bool is_known = wanted == "#ALL" || std::ranges::count(set_.phases, wanted) > 0;
    const std::string name = is_known ? wanted : sources_.root().token("defaultPhase");
    if (name.empty() || name == "#ALL") return {};
    const auto found = std::ranges::find(set_.phases, name);
    if (found == set_.phases.end()) {
      sources_.root().fail("there is no phase " + in_quotes(name), suggestion(name, set_.phases));
    }
    set_.phase = name;
    const SourceNode& phase = phases_[found - set_.phases.begin()];
    refuse_attributes(phase, {"from", "when"});
    for (Instance& pattern : patterns_) pattern.is_active = false;
    std::vector<SourceNode> variables;
    for (const SourceNode& child : sources_.children_of(phase)) {
      if (child.is("active")) {
        activate(child);
      } else if (is_variable(child)) {
        variables.push_back(child);
      } else if (!is_prose(child)) {
        child.refuse();
      }
    }
    return variables;
  }

  void activate(const SourceNode& active) {
    const std::string id = active.required("pattern");
    bool is_found = false;
    for (Instance& pattern : patterns_) {
      if (pattern.source.attribute("id") && pattern.source.token("id") == id) is_found = pattern.is_active = true;
    }
    if (!is_found) active.fail("there is no pattern with the id " + in_quotes(id));
  }

  /// A phase's variable hides the schema's. A pattern's is seen by other patterns too, unless several have its name.
  void declare_variables(const std::vector<SourceNode>& of_phase) {
    for (const SourceNode& source : of_phase) declare_variable(source, nullptr);
    const auto hidden = by_name_;
    for (const SourceNode& source : variables_) {
      if (!hidden.contains(reader_.name_of(source))) declare_variable(source, nullptr);
    }
    for (const Instance& pattern : patterns_) {
      for (const SourceNode& source : pattern.content) {
        if (is_variable(source)) declare_variable(source, &pattern);
      }
    }
  }

  void declare_variable(const SourceNode& source, const Instance* pattern) {
    std::vector<const Global*>& namesakes = by_name_[reader_.name_of(source)];
    for (const Global* earlier : namesakes) {
      if (earlier->pattern != nullptr && earlier->pattern != pattern) continue;
      source.fail(
          fmt::format("there is a variable {} already, at {}", source.token("name"), earlier->source.place().text()),
          "rename one of the two");
    }
    globals_.push_back({.source = source, .pattern = pattern, .variable = set_.program.add_variable()});
    namesakes.push_back(&globals_.back());
  }

  [[nodiscard]] const Global* find_variable(const xpath::ExpandedName& name, const Instance* pattern) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) return nullptr;
    const std::vector<const Global*>& namesakes = found->second;
    const auto own =
        namesakes.size() == 1 ? namesakes.begin() : std::ranges::find(namesakes, pattern, &Global::pattern);
    return own != namesakes.end() ? *own : nullptr;
  }

  [[nodiscard]] xpath::VariableScope scope_in(const Instance* pattern) const {
    return [this, pattern](const xpath::ExpandedName& name) {
      const Global* const global = find_variable(name, pattern);
      return global != nullptr ? std::optional(global->variable) : std::nullopt;
    };
  }

  void enter(const Instance* pattern) {
    if (std::exchange(entered_, pattern) == pattern) return;
    reader_.parameters.clear();
    if (pattern != nullptr) reader_.parameters = pattern->parameters;
  }

  void define_variable(Global& global) {
    enter(global.pattern);
    const auto is_fixed = [&](const xpath::ExpandedName& name) {
      const Global* const used = find_variable(name, global.pattern);
      return used != nullptr && used->is_constant;
    };
    set_.globals.push_back(compiler_.let_of(global.source, global.variable, scope_in(global.pattern), is_fixed));
    global.is_constant = set_.globals.back().is_constant;
  }

  [[nodiscard]] xpath::FunctionSignature signature_of(const SourceNode& function) const {
    xpath::FunctionSignature signature{.name = reader_.name_of(function), .result = reader_.type_of(function)};
    if (signature.name.uri.empty()) function.fail("the name of a function needs a prefix");
    for (const SourceNode& child : function.content()) {
      if (!child.is_xslt("param")) continue;
      signature.parameters.push_back({.name = reader_.name_of(child), .type = reader_.type_of(child)});
    }
    return signature;
  }

  void define_function(const SourceNode& function) {
    std::vector<SourceNode> instructions = function.content();
    std::erase_if(instructions, [](const SourceNode& node) { return node.is_xslt("param"); });
    const xpath::Syntax body = sequence_of(instructions, reader_);
    at_source(function, "", [&] { set_.program.define_function(signature_of(function), body, scope_in(nullptr)); });
  }

  void define_key(const SourceNode& key) {
    refuse_attributes(key, {"collation", "composite"});
    const WrittenExpression match = reader_.read(key, "match");
    const bool has_content = !key.attribute("use") && !key.content().empty();
    const xpath::Syntax use = has_content ? sequence_of(key.content(), reader_) : reader_.read(key, "use").syntax;
    at_source(key, "", [&] { set_.program.define_key(reader_.name_of(key), match.syntax, use, scope_in(nullptr)); });
  }

  void add_pattern(const Instance& instance) {
    enter(&instance);
    const xpath::VariableScope scope = scope_in(&instance);
    Pattern& pattern = set_.patterns.emplace_back(Pattern{.source = instance.source});
    for (const SourceNode& source :
         {instance.source, instance.content.empty() ? instance.source : instance.content.back().parent()}) {
      if (!source.attribute("documents") || pattern.documents != nullptr) continue;
      pattern.documents = &compiler_.compile(reader_.read(source, "documents"), scope);
    }
    for (const SourceNode& child : instance.content) {
      if (child.is("rule")) {
        if (!is_abstract(child)) compiler_.add_rule(child, scope);
      } else if (child.is("title")) {
        if (pattern.title.empty()) pattern.title = normalized_space(child.text());
      } else if (!is_prose(child) && !is_variable(child)) {
        child.refuse();
      }
    }
  }

  RuleSet& set_;
  Sources& sources_;
  ExpressionReader reader_;
  Referents referents_;
  RuleCompiler compiler_;

  std::vector<SourceNode> pattern_sources_;
  std::vector<SourceNode> phases_;
  std::vector<SourceNode> variables_;
  std::vector<SourceNode> functions_;
  std::vector<SourceNode> keys_;

  std::vector<Instance> patterns_;
  const Instance* entered_ = nullptr;
  std::deque<Global> globals_;
  std::map<xpath::ExpandedName, std::vector<const Global*>> by_name_;
};

}  // namespace

std::unique_ptr<RuleSet> load_rule_set(const std::filesystem::path& file, const std::string& phase,
                                       const Limits& limits) {
  auto set = std::make_unique<RuleSet>();
  Sources& sources = *(set->sources = std::make_unique<Sources>(file, limits));
  refuse_other_languages(sources.root());
  set->mode = mode_of(sources.root());
  const auto load_document = [&sources](std::string_view uri) -> const xpath::Document& {
    return sources.document(uri);
  };
  set->program = xpath::Program({.mode = set->mode, .load_document = load_document});
  Loader(*set).load(phase);
  return set;
}

}  // namespace xmlmap::validating::schematron

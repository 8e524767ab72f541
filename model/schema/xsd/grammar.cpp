// Which elements and attributes a schema document may have. What we would pass over in silence is a mistake.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/schema/types/simple_type.hpp"
#include "model/schema/xsd/node.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t deepest_schema = 256;

// Each list has a space on both sides of each word.

constexpr std::string_view facets_of_xsd =
    " length minLength maxLength pattern enumeration whiteSpace minInclusive minExclusive maxInclusive maxExclusive "
    "totalDigits fractionDigits assertion ";

// The parts of XSD 1.1 that are not read.
constexpr std::string_view unread_elements = " openContent defaultOpenContent override explicitTimezone ";
constexpr std::string_view unread_attributes = " defaultAttributes defaultAttributesApply notNamespace notQName ";
constexpr std::string_view unread_types = " dateTimeStamp dayTimeDuration yearMonthDuration anyAtomicType ";

struct TagRule {
  std::string_view tag;
  std::string_view attributes;  ///< besides `id`
  std::string_view children;
};

constexpr TagRule tag_rules[] = {
    {"element",
     " name ref type minOccurs maxOccurs nillable default fixed form abstract block final substitutionGroup ",
     " simpleType complexType alternative key unique keyref "},
    {"attribute", " name ref type use default fixed form inheritable ", " simpleType "},
    {"complexType", " name mixed abstract block final ",
     " simpleContent complexContent group all choice sequence attribute attributeGroup anyAttribute assert "},
    {"simpleType", " name final ", " restriction list union "},
    {"sequence", " minOccurs maxOccurs ", " element group choice sequence any "},
    {"choice", " minOccurs maxOccurs ", " element group choice sequence any "},
    {"all", " minOccurs maxOccurs ", " element any group "},
    {"simpleContent", "", " restriction extension "},
    {"complexContent", " mixed ", " restriction extension "},
    {"extension", " base ", " group all choice sequence attribute attributeGroup anyAttribute assert "},
    {"restriction", " base ", " simpleType group all choice sequence attribute attributeGroup anyAttribute assert "},
    {"list", " itemType ", " simpleType "},
    {"union", " memberTypes ", " simpleType "},
    {"group", " name ref minOccurs maxOccurs ", " all choice sequence "},
    {"attributeGroup", " name ref ", " attribute attributeGroup anyAttribute "},
    {"any", " namespace processContents minOccurs maxOccurs ", ""},
    {"anyAttribute", " namespace processContents ", ""},
    {"key", " name ", " selector field "},
    {"unique", " name ", " selector field "},
    {"keyref", " name refer ", " selector field "},
    {"selector", " xpath xpathDefaultNamespace ", ""},
    {"field", " xpath xpathDefaultNamespace ", ""},
    {"assert", " test xpathDefaultNamespace ", ""},
    {"assertion", " test xpathDefaultNamespace ", ""},
    {"alternative", " test type xpathDefaultNamespace ", " simpleType complexType "},
    {"schema",
     " targetNamespace version elementFormDefault attributeFormDefault blockDefault finalDefault "
     "xpathDefaultNamespace ",
     " include import redefine element attribute simpleType complexType group attributeGroup notation "},
    {"include", " schemaLocation ", ""},
    {"import", " namespace schemaLocation ", ""},
    {"redefine", " schemaLocation ", " simpleType complexType group attributeGroup "},
    {"notation", " name public system ", ""}};
constexpr TagRule facet_rule = {"", " value fixed ", ""};

/// The attributes that take one of a few words.
constexpr std::pair<std::string_view, std::string_view> attribute_words[] = {
    {"use", " optional required prohibited "},
    {"processContents", " strict lax skip "},
    {"form", " qualified unqualified "},
    {"elementFormDefault", " qualified unqualified "},
    {"attributeFormDefault", " qualified unqualified "},
    {"nillable", " true false 1 0 "},
    {"abstract", " true false 1 0 "},
    {"inheritable", " true false 1 0 "},
    {"mixed", " true false 1 0 "}};

bool is_listed(std::string_view word, std::string_view list) {
  for (std::size_t at = list.find(word); at != list.npos && !word.empty(); at = list.find(word, at + 1)) {
    if (at > 0 && list[at - 1] == ' ' && list.substr(at + word.size()).starts_with(' ')) return true;
  }
  return false;
}

std::string suggestion_among(std::string_view word, std::string_view list) {
  std::vector<std::string> words;
  for_each_word(list, [&](std::string_view one) { return !words.emplace_back(one).empty(); });
  return suggestion(word, words);
}

/// What the node itself uses of those parts, types aside.
std::optional<std::string> unread_part_at(XsdNode node) {
  const std::string_view tag = node.tag();
  if (is_listed(tag, unread_elements)) return fmt::format("xs:{}", tag);
  for (const auto& [uri, name, value] : node.get().attributes) {
    if (!uri.empty() || name == "name" || name == "type") continue;
    const bool is_unread = is_listed(name, unread_attributes) ||
                           (name == "targetNamespace" && is_listed(tag, " element attribute ")) ||
                           (name == "ref" && is_listed(tag, " key unique keyref "));
    if (is_unread) return fmt::format("{} on xs:{}", name, tag);
    if (name == "substitutionGroup" && without_outer_space(value).find(' ') != value.npos) {
      return "more than one substitutionGroup";
    }
  }
  return std::nullopt;
}

class GrammarChecker {
 public:
  void check(XsdNode node, std::size_t depth) {
    if (depth > deepest_schema) {
      node.fail(fmt::format("the schema nests more than {} deep", deepest_schema),
                "give a type in here a name, and define it at the top");
    }
    if (const std::optional<std::string> part = unread_part_at(node)) refuse_unread_part(node, *part);
    const auto* const found = std::ranges::find(tag_rules, node.tag(), &TagRule::tag);
    const TagRule& rule = found == std::end(tag_rules) ? facet_rule : *found;
    for (const XsdNode::Attribute& attribute : node.get().attributes) {
      if (attribute.uri.empty()) check_attribute(node, attribute.name, rule);
    }
    const bool has_one_body =
        !node.children().empty() && !is_listed(node.tag(), " schema redefine sequence choice all union ");
    std::size_t bodies = 0;
    for (const XsdNode child : node.children()) {
      const std::string_view tag = child.tag();
      if (!child.get().is_in_xsd_namespace || !is_allowed(tag, node, rule)) {
        note(child, fmt::format("xs:{} cannot hold {}", node.tag(), tag),
             suggestion_among(tag, rule.tag == "restriction" ? facets_of_xsd : rule.children));
      }
      if (has_one_body && is_body(tag) && ++bodies > 1)
        note(child, fmt::format("this xs:{} has its content already", node.tag()));
      check(child, depth + 1);
    }
    check_reference(node, bodies);
  }

  std::optional<Error> first_mistake;

 private:
  void note(XsdNode node, std::string cause, std::string hint = {}) {
    if (!first_mistake) first_mistake = node.error(std::move(cause), std::move(hint));
  }

  static bool is_particle(std::string_view tag) { return is_listed(tag, " group all choice sequence "); }

  static bool is_allowed(std::string_view tag, XsdNode parent, const TagRule& rule) {
    if (rule.tag == "complexType" && (parent.child("simpleContent") || parent.child("complexContent"))) {
      return tag.ends_with("Content");
    }
    if (rule.tag != "restriction" && rule.tag != "extension") return is_listed(tag, rule.children);
    const std::string_view owner = parent.parent().tag();
    if (tag == "simpleType" || is_listed(tag, facets_of_xsd))
      return rule.tag == "restriction" && owner != "complexContent";
    return is_listed(tag, rule.children) && owner != "simpleType" && (owner == "complexContent" || !is_particle(tag));
  }

  /// True for a child of which most parents can have one: its type, its derivation or its content model.
  static bool is_body(std::string_view tag) {
    return tag.ends_with("Type") || tag.ends_with("Content") || is_particle(tag) ||
           is_listed(tag, " restriction extension list union selector ");
  }

  void check_attribute(XsdNode node, std::string_view name, const TagRule& rule) {
    if (name != "id" && !is_listed(name, rule.attributes)) {
      note(node, fmt::format("xs:{} has no attribute {}", node.tag(), name), suggestion_among(name, rule.attributes));
    }
    for (const auto& [attribute, words] : attribute_words) {
      if (attribute != name || is_listed(node.token(name), words)) continue;
      note(node, fmt::format("{} cannot be {}", name, in_quotes(node.token(name))),
           suggestion_among(node.token(name), words));
    }
  }

  void check_reference(XsdNode node, std::size_t bodies) {
    if (node.tag() != "element" && node.tag() != "attribute") return;
    if (bodies + (node.attribute("type") ? 1 : 0) + (node.attribute("ref") ? 1 : 0) > 1) {
      note(node, fmt::format("an xs:{} can have only one of a ref, a type and a type inside it", node.tag()));
    }
    if (node.attribute("default") && node.attribute("fixed")) note(node, "a value cannot be both default and fixed");
  }
};

/// Whether we know all the types or facets that a `vc:` attribute lists.
bool knows_all(XsdNode node, std::string_view names, bool are_facets) {
  bool knows = true;
  for_each_word(names, [&](std::string_view word) {
    const ExpandedName name = node.resolve(std::string(word));
    return knows = name.uri == xsd_namespace &&
                   (are_facets ? is_listed(name.local, facets_of_xsd)
                               : is_listed(name.local, " anyType error ") || built_in_type(name.local) != nullptr);
  });
  return knows;
}

bool is_for_other_versions(XsdNode node, std::string_view minor_version) {
  for (const auto& [uri, name, text] : node.get().attributes) {
    if (uri != "http://www.w3.org/2007/XMLSchema-versioning") continue;
    const std::string_view value = without_outer_space(text);
    if (DecimalDigits version; name.ends_with("Version") && version.read(value, true)) {
      const bool is_later = version.order({.whole = "1", .fraction = minor_version}) > 0;
      if (name == "minVersion" ? is_later : name == "maxVersion" && !is_later) return true;
    } else if (is_listed(name, " typeAvailable typeUnavailable facetAvailable facetUnavailable ")) {
      if (knows_all(node, value, name.starts_with("facet")) == name.ends_with("Unavailable")) return true;
    }
  }
  return false;
}

constexpr std::string_view as_xsd_10;
constexpr std::string_view as_xsd_11 = "1";

bool names_unread_type(XsdNode node) {
  return std::ranges::any_of(node.get().attributes, [](const XsdNode::Attribute& attribute) {
    bool is_unread = false;
    if (is_listed(attribute.name, " type base itemType memberTypes ")) {
      for_each_word(attribute.value, [&](std::string_view name) {
        return !(is_unread = is_unread_type(name.substr(name.find(':') + 1)));
      });
    }
    return is_unread;
  });
}

/// True if something that is marked as for 1.1 only cannot be read.
bool needs_fallback(XsdNode node, bool is_marked, std::size_t depth) {
  if (depth > deepest_schema || is_for_other_versions(node, as_xsd_11)) return false;
  is_marked |= is_for_other_versions(node, as_xsd_10);
  if (is_marked && (unread_part_at(node) || names_unread_type(node))) return true;
  return std::ranges::any_of(node.children(),
                             [&](XsdNode child) { return needs_fallback(child, is_marked, depth + 1); });
}

void drop_for_other_versions(XsdNode parent, std::string_view minor_version, std::size_t depth) {
  if (depth > deepest_schema) return;  // `check_grammar` refuses it
  std::erase_if(parent.get().children, [&](XsdNode child) { return is_for_other_versions(child, minor_version); });
  for (const XsdNode child : parent.children()) drop_for_other_versions(child, minor_version, depth + 1);
}

}  // namespace

bool is_unread_type(std::string_view local) { return is_listed(local, unread_types); }

void refuse_unread_part(XsdNode node, std::string_view part) {
  node.fail(fmt::format("{} is a part of XSD 1.1 that xmlmap does not read", part),
            "use the standard's 1.0 schema if it has one, or remove this from a copy");
}

void drop_parts_for_other_versions(const XsdFile& file) {
  const XsdNode root(file);
  const auto has_marks = [](const XsdElement& element) {
    return std::ranges::any_of(element.attributes, [](const auto& attribute) { return !attribute.uri.empty(); });
  };
  if (std::ranges::none_of(file.elements, has_marks)) return;
  const bool reads_as_10 = !is_for_other_versions(root, as_xsd_10) &&
                           (is_for_other_versions(root, as_xsd_11) || needs_fallback(root, false, 1));
  const std::string_view minor_version = reads_as_10 ? as_xsd_10 : as_xsd_11;
  if (is_for_other_versions(root, minor_version)) root.get().children.clear();
  drop_for_other_versions(root, minor_version, 1);
}

std::optional<Error> check_grammar(const XsdFile& file) {
  GrammarChecker checker;
  checker.check(XsdNode(file), 1);
  return checker.first_mistake;
}

}  // namespace xmlmap

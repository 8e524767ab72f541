#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "io/xml/characters.hpp"
#include "io/xml/scanner/lexer.hpp"
#include "model/step.hpp"

namespace xmlmap {
namespace {

bool is_declaration(std::string_view name) { return name == "xmlns" || name.starts_with("xmlns:"); }

const char* after_xml_space(const char* at) {
  while (is_xml_space(*at)) ++at;
  return at;
}

bool ends_start_tag(const char* at) { return at[0] == '>' || (at[0] == '/' && at[1] == '>'); }

}  // namespace

bool Lexer::read_attributes(KnownTag& tag, const char*& position, bool is_certain) {
  const std::uint64_t element = ++elements_with_attributes_;
  const char* at = position;
  std::uint32_t declared = 0;
  const auto is_next = [&](const KnownAttribute& guess) {
    return guess.opening.is_at(at) && (guess.declaration == 0 || guess.declaration == declared + 1);
  };
  attribute_count_ = 0;
  for (Guesses<KnownAttribute>* guesses = &tag.first_attribute;;) {
    KnownAttribute* attribute = guesses->first;
    if (is_next(*attribute) || (*at != '>' && is_next(*(attribute = guesses->second)))) {
      at += attribute->opening.size();
    } else if (const char* end = after_xml_space(at); ends_start_tag(end)) {
      at = end;
      break;
    } else if (const char* value = at; (attribute = learn_attribute(tag, value, declared, is_certain)) != nullptr) {
      guesses->learn(*attribute);
      at = value;
    } else {
      return false;
    }
    guesses = &attribute->next;
    if (attribute->declaration != 0) [[unlikely]] {
      ++declared;
      continue;
    }

    if (std::exchange(attribute->namesake->last_element, element) == element) [[unlikely]] {
      if (!is_certain) return false;
      fail(at, fmt::format("<{}> has the attribute {} twice", tag.qualified, attribute->qualified));
    }
    const char* stop = begin_ + value_stops_.next(at - begin_);
    std::string_view value(at, stop);
    if (*stop != at[-1]) {
      value = decode_attribute(at);
      stop = decoded_end_;
    }
    if (attribute_count_ == attributes_.size()) make_room_for_attribute(at);
    attributes_[attribute_count_++] = {attribute, value};
    at = stop + 1;
  }
  if (is_certain) tag.written_declarations = declared;
  if (declared != tag.written_declarations) return false;
  if (tag.has_additions && !apply_additions(tag, position)) return false;
  position = at;
  return true;
}

/// Reads up to the value, or all of a declaration. Null for what shows a guess to be wrong.
KnownAttribute* Lexer::learn_attribute(KnownTag& tag, const char*& at, std::uint32_t declared, bool is_certain) {
  if (!is_certain && !is_xml_space(*at)) return nullptr;
  const char* from = at;
  const std::string_view name = read_attribute_opening(at);
  if (is_declaration(name)) {
    if (!is_certain) return nullptr;
    at += rest(at).find(at[-1]) + 1;
    const std::string_view written(from, at);
    KnownAttribute& declaration = tags_.declaration(tag, declared + 1);
    declaration.opening = {};
    // An entity may stand for another namespace in the next document.
    if (written.find('&') == std::string_view::npos) declaration.opening.learn(written);
    return &declaration;
  }
  KnownAttribute* attribute = tags_.attribute(tag, name);
  if (attribute == nullptr && is_certain) fail_on_name(name.data(), name);
  if (attribute != nullptr) attribute->opening.learn({from, at});
  return attribute;
}

/// Reads ` name="`, and returns the name.
std::string_view Lexer::read_attribute_opening(const char*& at) const {
  if (!is_xml_space(*at)) expected(at, "a space, > or /> in the tag", R"(in a value, write " as &quot;)");
  const std::string_view name = leading_name(rest(at = after_xml_space(at)));
  if (name.empty()) expected(at, "an attribute, > or />");
  at = after_xml_space(at + name.size());
  if (*at != '=') expected(at, fmt::format("= after the attribute {}", name));
  at = after_xml_space(at + 1);
  if (*at != '"' && *at != '\'') expected(at, fmt::format("the value of {} in quotes", name));
  ++at;
  return name;
}

void Lexer::make_room_for_attribute(const char* at) {
  if (attributes_.size() >= limits_.attributes) throw too_many_attributes(limits_, place_of(at));
  attributes_.emplace_back();
}

/// Fills `declarations_`, and `names_` with those of the attributes.
void Lexer::read_declarations(const char* at) {
  declarations_.clear();
  names_.clear();
  std::unordered_set<std::string_view> names;
  for (std::size_t count = 0; !ends_start_tag(after_xml_space(at)); ++count) {
    if (count == limits_.attributes) throw too_many_attributes(limits_, place_of(at));
    const std::string_view name = read_attribute_opening(at);
    if (const std::size_t close = rest(at).find(at[-1]); close != std::string_view::npos && !is_declaration(name)) {
      if (rest(at).substr(0, close).find('<') != std::string_view::npos) decode_attribute(at);
      at += close + 1;
      names_.push_back(name);
      continue;
    }
    const std::string_view uri = decode_attribute(at);
    if (!names.insert(name).second) fail(at, fmt::format("the tag has {} twice", name));
    if (name != "xmlns" && (leading_name(name.substr(6)).empty() || name.rfind(':') != 5)) fail_on_name(at, name);
    declare(name.substr(std::min<std::size_t>(name.size(), 6)), uri, at);
    at = decoded_end_ + 1;
  }
}

void Lexer::declare(std::string_view prefix, std::string_view uri, const char* at) {
  if ((prefix == "xml") != (uri == xml_namespace) || prefix == "xmlns" || uri == "http://www.w3.org/2000/xmlns/") {
    fail(at, "the prefixes xml and xmlns, and their namespaces, are reserved");
  }
  if (uri.empty() && !prefix.empty()) fail(at, fmt::format("xmlns:{} cannot be empty", prefix));
  if (prefix != "xml") declarations_.push_back({std::string(prefix), std::string(uri)});
}

bool Lexer::apply_additions(KnownTag& tag, const char* at) {
  for (const NamespaceDeclaration& assumed : std::span(tag.declarations).last(tag.assumed_declarations)) {
    const auto needs_it = [&](const Attribute& attribute) { return attribute.name->prefix() == assumed.prefix; };
    if (tag.prefix() != assumed.prefix && std::ranges::none_of(attributes(), needs_it)) return false;
  }
  if (tag.assumed_declarations > 0) note_repair(RepairKind::undeclared_prefix, at);
  if (tag.rules == nullptr) return true;

  attributes_.resize(attribute_count_);
  const std::size_t added =
      tags_.apply_rules(tag, attributes_, piece_->decoded, [&](std::string_view name) { fail_on_name(end_, name); });
  attribute_count_ = attributes_.size();
  if (added > 0) charge(added, end_);
  return true;
}

}  // namespace xmlmap

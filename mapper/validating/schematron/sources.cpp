#include "mapper/validating/schematron/sources.hpp"

#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/xml/characters.hpp"
#include "io/xml/document_builder.hpp"
#include "io/xml/reader.hpp"
#include "model/schema/local_files.hpp"
#include "model/support/strings.hpp"
#include "model/xpath/error.hpp"

namespace xmlmap::validating::schematron {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t deepest_element = 256;
constexpr std::size_t deepest_include = 64;
constexpr std::size_t most_expanded_elements = 500'000;

/// Elements of other vocabularies are notes. One of these has more likely lost its prefix, and must not pass for one.
bool looks_like_schematron(const SourceNode& node) {
  constexpr std::array<std::string_view, 10> names = {"pattern", "rule",  "assert", "report",  "let",
                                                      "include", "phase", "ns",     "extends", "active"};
  const std::string& uri = node.name().uri;
  return (uri.empty() || uri.ends_with("/schematron")) && std::ranges::count(names, node.name().local()) > 0;
}

bool is_include(const SourceNode& node) {
  const bool is_xinclude = node.name().uri == "http://www.w3.org/2001/XInclude";
  if (is_xinclude && (node.attribute("xpointer") || node.token("parse") == "text")) node.refuse();
  return is_xinclude || node.is("include") || node.is_xslt("include") || node.is_xslt("import");
}

/// What reads rules calls itself for the elements inside another.
void refuse_deep_nesting(const SourceFile& file) {
  std::vector<xpath::NodeIndex> ends;
  for (SourceNode node{&file, 1}; node.index < file.tree.size(); ++node.index) {
    if (file.tree.kind(node.index) != xpath::NodeKind::element) continue;
    while (!ends.empty() && ends.back() <= node.index) ends.pop_back();
    ends.push_back(file.tree.end(node.index));
    if (ends.size() > deepest_element) {
      throw Error(ErrorCode::limit, node.place(), "the elements of a rule file can nest 256 deep at most");
    }
  }
}

bool is_inside(const fs::path& file, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

}  // namespace

bool SourceNode::is(std::string_view local) const {
  return name().local() == local && name().uri == schematron_namespace;
}

std::optional<std::string_view> SourceNode::attribute(std::string_view qualified) const {
  const xpath::Document& tree = file->tree;
  for (auto node = index + 1; node < tree.end(index) && tree.kind(node) == xpath::NodeKind::attribute; ++node) {
    if (tree.name(node).qualified == qualified) return tree.text(node);
  }
  return std::nullopt;
}

std::string SourceNode::token(std::string_view qualified) const {
  return std::string(without_outer_space(attribute(qualified).value_or("")));
}

std::string SourceNode::required(std::string_view qualified) const {
  std::string value = token(qualified);
  if (value.empty()) fail(fmt::format("<{}> has no {}", name().qualified, qualified), "add that attribute");
  return value;
}

std::vector<SourceNode> SourceNode::content() const {
  const xpath::Document& tree = file->tree;
  std::vector<SourceNode> nodes;
  for (auto node = tree.children_begin(index); node < tree.end(index); node = tree.end(node)) {
    const xpath::NodeKind kind = tree.kind(node);
    if (kind == xpath::NodeKind::element || kind == xpath::NodeKind::text) nodes.push_back({file, node});
  }
  return nodes;
}

void SourceNode::fail(std::string cause, std::string hint) const {
  throw Error(ErrorCode::mapping, place(), std::move(cause), std::move(hint));
}

void SourceNode::refuse() const {
  const std::string& outer = parent().name().qualified;
  fail(fmt::format("<{}> is not supported {}", name().qualified, outer.empty() ? "here" : "inside <" + outer + '>'),
       "the manual's page on rules lists what a rule set can use");
}

Sources::Sources(const fs::path& file, const Limits& limits)
    : limits_(limits), main_(&read_rules(file, {file.string()})) {}

const SourceFile& Sources::read(const fs::path& file) {
  std::error_code unknown;
  std::unique_ptr<SourceFile>& known = files_[fs::weakly_canonical(fs::absolute(file, unknown), unknown)];
  if (known && !unknown) return *known;
  auto fresh = std::make_unique<SourceFile>();
  fresh->path = file.lexically_normal();
  fresh->tree.set_file(fresh->path.string());
  DocumentBuilder builder(fresh->tree);
  builder.clear();
  const std::string bytes = read_schema_file(file);
  read_xml(std::make_unique<MemorySource>(bytes), fresh->path.string(), builder, {.limits = limits_});
  return *(known = std::move(fresh));
}

const SourceFile& Sources::read_rules(const fs::path& file, const Place& asked_at) {
  if (file.native().find("://") != std::string::npos) {
    throw Error(ErrorCode::mapping, asked_at, "rules are read from local files only",
                "download them, with all that they include, and name the copy with --rules");
  }
  std::error_code fault;
  const fs::path canonical = fs::canonical(file, fault);
  if (fault || !fs::is_regular_file(canonical, fault)) {
    throw Error(ErrorCode::mapping, asked_at, "cannot read the rules: " + (fault ? fault.message() : "it is no file"),
                "name a Schematron file");
  }
  for (const fs::path& folder : {fs::canonical(fs::absolute(file).parent_path()), canonical.parent_path()}) {
    if (std::ranges::count(folders_, folder) == 0) folders_.push_back(folder);
  }
  try {
    const std::size_t known = files_.size();
    const SourceFile& rules = read(file);
    if (files_.size() > known) refuse_deep_nesting(rules);
    return rules;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::limit) throw;
    throw Error(ErrorCode::mapping, error.place(), "the rules cannot be used: " + error.cause(), error.hint());
  }
}

SourceNode Sources::included_by(SourceNode include) {
  const std::string href = include.required("href");
  const std::string location = href.substr(0, href.find('#'));
  const SourceFile* file = include.file;
  if (!location.empty()) {
    const auto found = locate_schema(location, file->path.parent_path(), main_->path.parent_path());
    if (!found) {
      include.fail("there is no file " + in_quotes(location),
                   "keep the files of a rule set together, in their folders; nothing is fetched from a network");
    }
    file = &read_rules(*found, include.place());
  }
  if (location == href) return {file, file->tree.root_element()};
  const std::string id = href.substr(location.size() + 1);
  for (SourceNode node{file, 1}; node.index < file->tree.size(); ++node.index) {
    const bool is_element = file->tree.kind(node.index) == xpath::NodeKind::element;
    if (is_element && (node.attribute("id") == id || node.attribute("xml:id") == id)) return node;
  }
  include.fail(fmt::format("{} has no element with the id {}", file->path.string(), in_quotes(id)));
}

void Sources::add_expanded(SourceNode node, std::vector<SourceNode>& out, std::size_t depth) {
  if (node.is_text()) return;
  if (depth > deepest_include) node.fail("these files include each other without end", "remove one of the includes");
  if (++expanded_ > most_expanded_elements) {
    node.fail("a rule set can have 500,000 elements at most, with its includes and abstract parts spelt out");
  }
  const bool takes_content = node.is("extends") && node.attribute("href");
  if (takes_content || is_include(node)) {
    const SourceNode included = included_by(node);
    const bool is_wrapper = included.is("schema") || included.is_xslt("stylesheet") || included.is_xslt("transform");
    if (!included.is_xslt() && included.name().uri != schematron_namespace && !is_include(included)) {
      node.fail(
          fmt::format("it includes <{}>, which is not in the namespace of ISO Schematron", included.name().qualified),
          fmt::format("declare xmlns=\"{}\" in that file", schematron_namespace));
    }
    for (const SourceNode inner : takes_content || is_wrapper ? included.content() : std::vector{included}) {
      add_expanded(inner, out, depth + 1);
    }
  } else if (node.is_xslt() || node.name().uri == schematron_namespace) {
    out.push_back(node);
  } else if (looks_like_schematron(node)) {
    node.fail(fmt::format("<{}> is not in the namespace of ISO Schematron", node.name().qualified),
              "write it with the prefix of the elements around it");
  }
}

std::vector<SourceNode> Sources::children_of(SourceNode parent) {
  std::vector<SourceNode> children;
  for (const SourceNode child : parent.content()) add_expanded(child, children, 0);
  return children;
}

const xpath::Document& Sources::document(std::string_view uri, const std::optional<fs::path>& base) {
  if (uri.empty()) return main_->tree;
  const std::lock_guard lock(mutex_);
  if (const auto known = documents_.find(uri); !base && known != documents_.end()) return *known->second;
  for (const fs::path& folder : base ? std::vector{*base} : folders_) {
    std::error_code fault;
    const auto found = locate_schema(std::string(uri), folder, folders_.front());
    const fs::path file = found ? fs::canonical(*found, fault) : fs::path();
    if (std::ranges::none_of(folders_, [&](const fs::path& allowed) { return is_inside(file, allowed); })) continue;
    try {
      const xpath::Document& tree = read(file).tree;
      if (!base) documents_.emplace(uri, &tree);
      return tree;
    } catch (const Error& error) {
      throw xpath::XPathError("FODC0002", error.place().text() + ": " + error.cause(), error.hint());
    }
  }
  throw xpath::XPathError("FODC0002", fmt::format("there is no file {} beside the rules", in_quotes(uri)),
                          "rules read only files in their own folders, or below those; put a copy there");
}

std::vector<std::string> Sources::files() {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> paths;
  for (const auto& [canonical, file] : files_) {
    if (file) paths.push_back(file->path.string());
  }
  return paths;
}

std::string normalized_space(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (const char c : without_outer_space(text)) {
    if (!is_xml_space(c) || plain.back() != ' ') plain += is_xml_space(c) ? ' ' : c;
  }
  return plain;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  if (!is_blank(text)) boost::split(words, normalized_space(text), is_xml_space);
  return words;
}

}  // namespace xmlmap::validating::schematron

#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/schema/xsd/node.hpp"

namespace xmlmap {

/// Some XSD files with all that they include, import and redefine, and their top-level definitions.
class XsdSet {
 public:
  XsdSet(std::span<const std::filesystem::path> files, const Limits& limits);

  /// The definition that `from` names. `kind` is "type" or a tag: element, attribute, group or attributeGroup.
  [[nodiscard]] XsdNode find(std::string_view kind, const ExpandedName& name, XsdNode from) const;
  /// The same for a base or a group. Inside a redefinition, its own name means what it replaces.
  [[nodiscard]] XsdNode find_original(std::string_view kind, const ExpandedName& name, XsdNode from) const;
  [[nodiscard]] bool defines(std::string_view kind, const ExpandedName& name) const {
    return definitions_.contains({kind, name});
  }
  /// All of one kind, as they were read.
  [[nodiscard]] std::vector<XsdNode> definitions(std::string_view kind) const;

  /// True for the namespace of a file that the user named.
  [[nodiscard]] bool is_named_namespace(const std::string& uri) const;
  [[nodiscard]] std::map<std::string, std::string> prefixes() const;
  /// Those whose definitions count.
  [[nodiscard]] const std::vector<const XsdFile*>& files() const { return used_; }

 private:
  using Key = std::pair<std::string_view, ExpandedName>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string>()(key.second.local) * 31 + std::hash<std::string>()(key.second.uri);
    }
  };

  [[nodiscard]] static Key key_of(XsdNode definition);
  [[nodiscard]] std::pair<XsdFile*, bool> open(const std::filesystem::path& path, const std::string& outer_target);
  XsdFile& parse(const std::filesystem::path& path, const std::string& bytes);
  void read(const XsdFile& file);
  void include(XsdNode node);
  void import(XsdNode node);
  [[nodiscard]] bool repeats_definitions(const XsdFile& file) const;
  void settle_missing_imports();

  Limits limits_;
  std::filesystem::path catalog_folder_;
  std::deque<XsdFile> files_;
  std::vector<const XsdFile*> used_;
  std::map<std::pair<std::filesystem::path, std::string>, XsdFile*> by_path_and_target_;
  std::set<std::string> namespaces_;
  std::vector<std::string> named_namespaces_;
  std::vector<XsdNode> missing_imports_;

  std::unordered_map<Key, XsdNode, KeyHash> definitions_;
  std::vector<const std::pair<const Key, XsdNode>*> order_;
  std::map<XsdNode, XsdNode> originals_;
};

}  // namespace xmlmap

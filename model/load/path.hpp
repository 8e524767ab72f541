#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// For a key such as `a/b|a/c/b`.
inline constexpr std::string_view several_paths_hint =
    "| chooses between the names of one step, not between paths; give each path a key of its own, with the same column";

/// The steps of a key in the tree, with the mapping's namespaces bound. Throws a mapping error at `place`.
[[nodiscard]] std::vector<Step> parse_path(std::string_view path, const Mapping& mapping, const Place& place);

/// The URI that a prefix stands for, the predefined ones included. Throws if there is none, unless namespaces are
/// ignored.
[[nodiscard]] std::optional<std::string> namespace_of(std::string_view prefix, const Mapping& mapping,
                                                      const Place& place);

}  // namespace xmlmap

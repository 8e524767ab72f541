#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "mapper/infer.hpp"
#include "mapper/inference/shape.hpp"

// The steps from samples and a schema to finished shapes, in their order.

namespace xmlmap::inference {

/// Reads all of `samples`. `schema` may be null. `namespaces` is as in `Survey`.
[[nodiscard]] Survey survey_samples(DocumentSource& samples, const Schema* schema, const InferOptions& options,
                                    const Namespaces* namespaces = nullptr, Repair repair = Repair::safe);

/// Drops the other roots. Throws if no sample has this one.
void keep_root(Shape& top, const std::string& name);

/// Whether `root` looks like a root of this name with children of these local names, whatever the namespaces.
[[nodiscard]] bool is_version_of(const Shape& root, const std::string& name, const std::set<std::string>& children);
/// Merges the roots that are versions of one format, and lists their namespaces in `Survey::versions`.
void merge_versions(Survey& survey);
/// Gives each name the first URI of its list, and merges the roots that are then the same.
void merge_listed_versions(Shape& top, const Namespaces& namespaces);

/// Adds what the schema says of the shapes under `top`. Throws if it does not allow one of them.
void check_against_schema(Shape& top, ContentModels& models);
/// Those of its roots that no other element holds, or else all.
[[nodiscard]] std::vector<const ElementDeclaration*> likely_roots(const Schema& schema);
/// All that the schema allows in the root element, which `root` names unless the schema has only one.
[[nodiscard]] Survey survey_schema(ContentModels& models, const std::string& root, std::optional<std::size_t> depth);

/// Keeps as markup the texts for people under `element`, also those that consist only of paragraphs, lists and tables.
/// Those in `kept` stay as they are.
void keep_narratives(Shape& element, std::span<Shape* const> kept = {});
enum class Merges { all, that_make_no_loop };
/// Merges siblings under `element` that are many and alike, so that they share columns and `$name` tells them apart.
void merge_alike_siblings(Shape& element, Merges merges = Merges::all);
/// Turns recursion into `is_like` where a mapping can express it, and else ends it with markup.
void fold_recursion(Shape& shape);
/// Keeps as markup what lies deeper than `depth` below the roots, or would make the mapping too large.
void limit_depth(Shape& top, std::optional<std::size_t> depth);
/// Puts children in the order of building, in unnamed loops where the schema has those, and finds which need positions.
void arrange_children(Shape& shape);

}  // namespace xmlmap::inference

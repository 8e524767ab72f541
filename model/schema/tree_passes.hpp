#pragma once

#include <optional>
#include <string>

#include "model/mapping.hpp"
#include "model/schema/content_model.hpp"

// The steps of `apply_schema`, in their order, and what they share.

namespace xmlmap {

/// Finds each name in the schema, and sets its namespace and `Node::content`.
void bind_names(Mapping& mapping, ContentModels& models);
/// Adds and marks what is required, and warns of what cannot be supplied.
void add_required(Mapping& mapping, ContentModels& models);
/// Gives each name the prefix of its namespace, and binds new prefixes where there is none.
void assign_prefixes(Mapping& mapping);

/// The name by which the schema knows it.
[[nodiscard]] ExpandedName schema_name(const NameTest& name, const Schema& schema);
/// Where `child` may stand in `content`. An unnamed loop stands wherever its children may.
[[nodiscard]] ContentModel::Places places_of(const Node& child, const ContentModel& content);

[[nodiscard]] const Node* find_attribute(const Node& element, std::string_view uri, std::string_view local);

}  // namespace xmlmap

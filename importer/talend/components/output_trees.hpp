#pragma once

#include <string>

#include "importer/talend/components/xml_tree.hpp"

namespace xmlmap::importing {

/// The tree that a component lists in its tables ROOT, GROUP and LOOP; of a tFileOutputMSXML, that of one `flow`.
[[nodiscard]] TreeNode listed_tree(const Component& component, const std::string& flow = "");

/// The tree that a tFileOutputXML makes of flat rows.
[[nodiscard]] TreeNode simple_tree(const Component& component, const Rows& rows);

}  // namespace xmlmap::importing

#include "model/schema/files.hpp"

#include <libxml/entities.h>

#include "model/schema/local_files.hpp"

namespace xmlmap {

std::vector<std::string> files_of(const Schema& schema) {
  std::vector<std::string> files = schema.files;
  const std::filesystem::path folder = std::filesystem::absolute(schema.source).parent_path();
  for (const xmlNode* node = schema.is_dtd() ? schema.parsed_dtd->children : nullptr; node; node = node->next) {
    if (node->type != XML_ENTITY_DECL) continue;
    const auto& entity = *reinterpret_cast<const xmlEntity*>(node);
    if (entity.etype != XML_EXTERNAL_PARAMETER_ENTITY) continue;
    if (const auto file = locate_schema(std::string(as_view(entity.URI)), folder, folder)) files.push_back(*file);
  }
  return files;
}

}  // namespace xmlmap

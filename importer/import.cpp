#include "importer/import.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "importer/connect/connect.hpp"
#include "importer/talend/subjobs.hpp"
#include "model/error.hpp"

namespace xmlmap {

Import import_job(std::string_view content, const std::filesystem::path& file,
                  const std::vector<std::filesystem::path>& schema_files, const Limits& limits) {
  using namespace importing;
  const std::size_t start = content.find_first_not_of(" \t\r\n\xEF\xBB\xBF\xFF\xFE");
  if (start == std::string_view::npos || content[start] != '<') {
    if (boost::icontains(content, "/XMLEXTRACT")) return translate_task(content, file, schema_files, limits);
    throw Error(ErrorCode::malformed, {file}, "this is neither a Talend item nor a task with /XMLEXTRACT",
                "name a job's .item file, which is under process/ in a Talend project or export");
  }
  if (!schema_files.empty()) throw Error(ErrorCode::usage, {file}, "a Talend item needs no --schema", "leave it out");
  const Element root = read_elements(content, file, limits);
  if (root.name == "ProcessType") return translate_job(read_job(root, file, limits), file);
  if (const Element* connection = root.child("XmlFileConnection")) {
    return translate_job(job_of_metadata(root, *connection), file);
  }
  throw Error(ErrorCode::malformed, {file}, "this is neither a Talend job nor an XML metadata item",
              "name a .item file from under process/ or metadata/fileXml/");
}

}  // namespace xmlmap

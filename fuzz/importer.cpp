// The input is a Talend item or a Connect ETL task. What it is translated to is never run.

#include "fuzz/samples.hpp"
#include "importer/import.hpp"

namespace xmlmap::fuzz {
namespace {

void import_input(std::string_view input) {
  static const std::vector<std::filesystem::path> schema = {write_scratch_file(
      "task.dtd",
      "<!ELEMENT Shop (Note?, Item*, Till?)> <!ATTLIST Shop Town CDATA 'Oslo'> <!ELEMENT Note (#PCDATA)>"
      "<!ELEMENT Item (#PCDATA|Tag)*> <!ATTLIST Item Code CDATA #IMPLIED> <!ELEMENT Tag (#PCDATA)>"
      "<!ELEMENT Till (Sum, Sum, (Day, Take?)*)> <!ELEMENT Sum ANY> <!ELEMENT Day EMPTY> <!ELEMENT Take (Shop)>")};
  const std::filesystem::path file = settings().scratch / "job_0.1.item";
  static_cast<void>(input.starts_with('<') ? import_job(input, file) : import_job(input, file, schema));
}

/// scripts/fuzz has the unit tests leave their jobs in the scratch folder.
Texts job_seeds() {
  Texts seeds = contents_in(settings().scratch / "jobs", ".item");
  if (seeds.empty()) finding("the unit tests left no jobs");
  for (const std::string& fields : literals_in("tests/importer", "I\"")) {
    seeds.push_back("/INFILE s.xml XML\n/XMLEXTRACT I\"Shop\" {" + fields + "}\n/END\n");
  }
  return seeds;
}

const Listed importer_target({"importer", import_input, job_seeds, "importer", true});

}  // namespace
}  // namespace xmlmap::fuzz

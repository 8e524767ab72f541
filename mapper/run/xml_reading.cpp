#include "mapper/run/xml_reading.hpp"

#include "io/encoding.hpp"
#include "io/xml/events.hpp"

namespace xmlmap {

void set_repairs(XmlOptions& xml, const RunOptions& options, Repair level, const Namespaces* namespaces) {
  xml.repair = {.level = options.repair.value_or(level), .is_choice = true};
  xml.encoding = options.xml_encoding;
  // An unknown name is the caller's fault, and must not make a reject of each document.
  if (!xml.encoding.empty()) static_cast<void>(Encoder(xml.encoding));
  if (namespaces == nullptr || !xml.repair.allows(RepairKind::undeclared_prefix)) return;
  std::vector<NamespaceDeclaration> known;
  for (const Namespaces::Binding& binding : namespaces->bindings) known.push_back({binding.prefix, binding.uri});
  xml.known_prefixes = std::make_shared<const std::vector<NamespaceDeclaration>>(std::move(known));
}

void report_repairs(const Repairs& repairs, Summary& summary) {
  summary.repairs = repairs.counts();
  for (const RepairCount& made : summary.repairs) summary.notes.push_back(made.note());
}

}  // namespace xmlmap

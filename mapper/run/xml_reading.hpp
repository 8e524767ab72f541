#pragma once

#include "io/xml/options.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// Sets the repairs and the encoding of a run that reads users' XML. `level` holds unless `options` name one.
/// `namespaces` may be null.
void set_repairs(XmlOptions& xml, const RunOptions& options, Repair level, const Namespaces* namespaces);

/// Puts `repairs` into a summary, each also as a note.
void report_repairs(const Repairs& repairs, Summary& summary);

}  // namespace xmlmap

#pragma once

#include <functional>
#include <string>

#include "io/xml/options.hpp"
#include "mapper/building/job.hpp"

namespace xmlmap::building {

/// Gives the next XML chunk, with its traces; false at the end. Each document must be UTF-8, whatever it declares.
using XmlChunkSource = std::function<bool(XmlChunk&)>;

struct Validation {
  /// Makes the XML from the job's records as they are now.
  std::function<XmlChunkSource()> open;
  std::string name;                   ///< of the output, for a fault that no row caused
  std::size_t prolog_size = 0;        ///< bytes to pass over at the start of each document
  bool may_reject_documents = false;  ///< else a fault in the root's own content ends the run
};

/// Rejects the rows that the schema refuses, until what is left is valid. Throws for a fault that is no row's.
/// Does nothing without a schema, or if the options say so.
void validate(Job& job, const Validation& validation);

/// How documents are read: with the entities and defaults of a DTD that is the schema.
[[nodiscard]] XmlOptions reading_options(const Plan& plan);

}  // namespace xmlmap::building

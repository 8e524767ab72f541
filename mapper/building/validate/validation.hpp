#pragma once

#include <functional>
#include <string>

#include "io/xml/options.hpp"
#include "mapper/building/job.hpp"

namespace xmlmap::building {

/// Gives the next XML chunk, with its traces; false at the end. The document must be UTF-8, whatever it declares.
using XmlChunkSource = std::function<bool(XmlChunk&)>;

struct Validation {
  /// Makes the XML from the job's records as they are now.
  std::function<XmlChunkSource()> open;
  std::string name;  ///< of the output, for a fault that no row caused
};

/// For a document that append edits: rejects the rows that the job's check refuses, until what is left passes. Throws
/// for a fault that is no row's. Does nothing if the job has no check.
void validate(Job& job, const Validation& validation);

/// How documents are read: with the entities and defaults of a DTD that is the schema.
[[nodiscard]] XmlOptions reading_options(const Plan& plan);

}  // namespace xmlmap::building

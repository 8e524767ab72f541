#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/building/job.hpp"

namespace xmlmap::building {

/// Where documents go. Without `publish` the destination stays as it was, standard output aside. One thread at a time.
class DocumentSink {
 public:
  virtual ~DocumentSink() = default;

  /// The values that it wants in each `DocumentStart`.
  [[nodiscard]] virtual std::vector<Slot> wanted_values() const { return {}; }
  /// True if each document has values of its own, so that no rows give no documents, and one may be left out.
  [[nodiscard]] virtual bool takes_any_number() const = 0;

  virtual void begin(const DocumentStart& start) = 0;
  virtual void write(std::string_view xml) = 0;
  /// After the last document; all that can fail for lack of room fails here at the latest.
  virtual void finish() = 0;
  virtual void publish() = 0;

  virtual void write_chunk(const XmlChunk& written);

  /// For a sink that may find bad rows itself: its chunks have traces, and `accept` comes before `finish`. If that
  /// returns false, it has rejected some records, and takes all documents again.
  [[nodiscard]] virtual bool wants_traces() const { return false; }
  [[nodiscard]] virtual bool accept() { return true; }
};

/// Throws a usage error if `output` does not fit the mapping and the options, or is a file that the job reads.
[[nodiscard]] std::unique_ptr<DocumentSink> open_document_sink(const Job& job, const BuildOutput& output);

/// For `embedded.column`.
[[nodiscard]] std::unique_ptr<DocumentSink> open_table_of_documents(const Job& job, const std::string& location);

/// The columns that a whole document has one value of: those outside every loop, and those of a loop on the root.
[[nodiscard]] std::vector<FieldId> document_columns(const Plan& plan);

}  // namespace xmlmap::building

#pragma once

#include <memory>

#include "io/xml/document_reader.hpp"
#include "mapper/flattening/read/work_item.hpp"

namespace xmlmap::flattening {

/// Does all the reading that needs nothing from the work items before: whole documents, and segments of a piece.
/// Each thread has one.
class SpeculativeReader {
 public:
  /// The arguments must outlive it.
  SpeculativeReader(const Plan& plan, const Checks& checks, const XmlOptions& options, bool has_rejects);

  void read(WorkItem& item);

 private:
  void read_segments(WorkItem& item);
  /// Returns where to look for the next one.
  std::size_t read_segment(WorkItem& item, std::size_t begin);
  void start_segment(const WorkItem& item, RowBlock& block);

  void read_documents(WorkItem& item);
  void read_rows(WorkItem& item);
  bool read_following(WorkItem& item, const std::string& source, std::span<const Cell> kept);
  template <class Read>
  bool read_document(WorkItem& item, const std::string& source, Read read);
  void read_opened(const Prolog& prolog, RowBlock& block, std::span<const Cell> kept);

  const Plan& plan_;
  const XmlOptions& options_;
  bool has_rejects_;
  Automaton automaton_;
  DocumentReader<Automaton> reader_;
  XmlInput input_;
  Piece piece_;
  Scanner<Automaton> scanner_;  ///< for segments; its tags are those under `guess_`
  std::shared_ptr<const Guess> guess_;
};

}  // namespace xmlmap::flattening

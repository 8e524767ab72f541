#pragma once

#include <memory>

#include "io/xml/document_reader.hpp"
#include "mapper/flatten/parcel.hpp"
#include "mapper/flatten/stranger_log.hpp"

namespace xmlmap::flattening {

/// Does all the reading that needs nothing from the parcels before: whole documents, and segments of a piece.
/// Each thread has one.
class Scout {
 public:
  /// The arguments must outlive it.
  Scout(const Plan& plan, const Checks& checks, const XmlOptions& options, bool has_rejects, StrangerLog& strangers);

  void read(Parcel& parcel);

 private:
  void read_segments(Parcel& parcel);
  /// Returns where to look for the next one.
  std::size_t read_segment(Parcel& parcel, std::size_t begin);

  void read_documents(Parcel& parcel);
  void read_rows(Parcel& parcel);
  template <class Read>
  bool read_document(Parcel& parcel, const std::string& source, Read read);
  void read_opened(const Prolog& prolog, Block& block, std::span<const Cell> kept);

  const Plan& plan_;
  const XmlOptions& options_;
  bool has_rejects_;
  StrangerLog& strangers_;
  Automaton automaton_;
  DocumentReader<Automaton> reader_;
  XmlInput input_;
  Piece piece_;
  Scanner<Automaton> scanner_;  ///< for segments; its tags are those under `guess_`
  std::shared_ptr<const Guess> guess_;
};

}  // namespace xmlmap::flattening

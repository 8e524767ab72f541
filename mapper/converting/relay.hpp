#pragma once

#include <vector>

#include "io/tables/spool.hpp"
#include "mapper/building/write/outputs.hpp"
#include "mapper/flatten.hpp"

// A multi-record file holds the same tree as the mapping's XML. So it is written by building that XML and flattening
// it, and read as tables in the same way. That keeps one meaning for totals, checks, headers and trailers.

namespace xmlmap::converting {

/// Documents that build wrote, in a temporary file, and which of its records each line belongs to.
class RelayedDocuments {
 public:
  struct Owner {
    building::Trace trace;
    std::string path;
  };

  explicit RelayedDocuments(const std::filesystem::path& temp_dir) : text_(temp_dir), owners_file_(temp_dir) {}

  /// `chunk` has its traces. Documents are kept without their first `prolog_size` bytes.
  void add(const building::XmlChunk& chunk, std::size_t prolog_size);

  [[nodiscard]] std::size_t size() const { return documents_.size(); }
  [[nodiscard]] const building::DocumentStart& start(std::size_t document) const { return documents_[document].start; }
  /// Must not outlive this object.
  [[nodiscard]] std::unique_ptr<DocumentSource> open(std::size_t first, std::size_t end) const;
  /// Nothing for a place that is not in these documents. Any thread.
  [[nodiscard]] std::optional<Owner> owner_of(const Place& place) const;

 private:
  struct Entry {
    building::DocumentStart start;
    std::uint64_t offset = 0;
    std::uint64_t first_line = 0;
  };
  class Source;

  void copy(std::string_view xml);
  void note_owner(const building::Trace& trace, std::string_view path);

  SpillFile text_;
  ByteBuffer unwritten_;
  std::uint64_t line_ = 1;  ///< counted through all documents
  std::vector<Entry> documents_;

  SpillFile owners_file_;
  Spool owners_{owners_file_, 16 << 10};
  std::vector<std::uint64_t> first_lines_;  ///< by block of `owners_`
  std::string last_path_;
};

/// Takes build's documents and flattens them with the same mapping. A row that flatten refuses is rejected in build,
/// which then writes them again, so totals cover only what is kept.
class Relay : public building::DocumentSink {
 public:
  /// `options` are for flatten, with the tables that are wanted.
  Relay(building::Job& job, FlattenOptions options);

  [[nodiscard]] bool wants_traces() const override { return true; }
  void write_chunk(const building::XmlChunk& written) override;
  [[nodiscard]] bool accept() override;

  void begin(const building::DocumentStart& /*start*/) override {}
  void write(std::string_view /*xml*/) override {}

 protected:
  /// Where flatten may write without a trace. It must refuse the same rows as the real target.
  [[nodiscard]] virtual FlattenTarget trial_target() const = 0;
  /// Errors name the places of build's input.
  Summary flatten(std::size_t first, std::size_t end, const FlattenTarget& target) const;

  building::Job& job_;
  std::shared_ptr<RelayedDocuments> documents_;

 private:
  Summary flatten(std::size_t first, std::size_t end, const FlattenTarget& target, const FlattenOptions& options) const;

  FlattenOptions options_;
};

}  // namespace xmlmap::converting

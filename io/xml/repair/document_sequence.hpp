#pragma once

#include <exception>
#include <memory>

#include "io/xml/input.hpp"
#include "io/xml/repair/document_bounds.hpp"

namespace xmlmap {

/// Cuts a file into the documents that follow each other in it, and reads as the present one. Large reads go straight
/// into the caller's buffer. If the file fails, all before the failure is given first. One thread at a time.
class DocumentSequence final : public ByteSource {
 public:
  /// See `DocumentBounds::start`.
  explicit DocumentSequence(bool blanks_text) : blanks_text_(blanks_text) {}

  /// Starts on a file that is `head` and then `rest`, which may be null. Keeps in `head` only what is known to belong
  /// to the first document.
  void start(ByteBuffer& head, std::unique_ptr<ByteSource> rest, std::uint64_t line);
  void close() { reset(nullptr); }

  std::size_t read(std::span<char> room) override;
  /// True once all of the present document has been given.
  [[nodiscard]] bool is_through() const { return bounds_.has_ended() && given_ == scanned_ && owes_declaration_ == 0; }
  /// Passes over about `most` bytes of the present document. True once it `is_through`.
  bool skip(std::size_t most);

  // These are for when it `is_through`.
  [[nodiscard]] bool has_next() const { return given_ < held_.size() || failure_; }
  void next();
  /// Puts the next documents into `out`, as many as lie whole within about `size` bytes.
  void take_whole(FollowingDocuments& out, std::size_t size);

  /// Of the next byte that `read` gives.
  [[nodiscard]] std::uint64_t line() const;
  /// Of the first text after the root that was overwritten; else 0.
  [[nodiscard]] std::uint64_t text_line() const { return blanks_text_ ? bounds_.text_line() : 0; }

 private:
  void reset(std::unique_ptr<ByteSource> source);
  void end_at(std::uint64_t line);
  std::size_t read_source(std::span<char> room);
  void hold_more(std::size_t count);
  /// Scans bytes outside `held_`, which then has those that are not known to belong to the present document.
  std::size_t scan_outside(std::span<char> bytes);
  void scan_held();
  [[nodiscard]] bool is_all_read() const { return !source_ && !failure_; }

  bool blanks_text_;
  std::unique_ptr<ByteSource> source_;  ///< null once it has ended or failed
  std::exception_ptr failure_;          ///< until it is thrown
  DocumentBounds bounds_;
  ByteBuffer held_;
  std::size_t given_ = 0;    ///< of `held_`
  std::size_t scanned_ = 0;  ///< likewise
  /// A document that a declaration interrupts is given with the start of that, for the scanner to name the fault.
  std::size_t owes_declaration_ = 0;
};

}  // namespace xmlmap

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/bytes.hpp"
#include "io/text/reading/record_scanner.hpp"
#include "io/text/text.hpp"

namespace xmlmap {

/// Throws if `text`, which is padded and starts at `first_line` of `source`, is not UTF-8.
void check_utf8(std::string_view text, const std::string& source, std::uint64_t first_line);

/// A text file as UTF-8, cut into blocks of whole records. Memory: a block, or twice the largest record. One thread.
class TextInput {
 public:
  /// A byte-order mark says what the encoding is, whatever `text` states.
  TextInput(std::unique_ptr<ByteSource> stream, std::string name, const TextFormat& text, const TextOptions& options);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The first whole lines: `header_search_lines` of them at least, unless they are huge. Valid until `start`.
  [[nodiscard]] std::string_view head() const { return head_; }
  /// Makes the first block begin at this offset of the head.
  void start(std::size_t offset);

  /// What came before that offset, and the delimiter that the file's name implies.
  [[nodiscard]] const std::string& passed_over() const { return passed_over_; }
  [[nodiscard]] char usual_delimiter() const { return options_.usual_delimiter; }

  /// Refills `block`, and returns the number of its first line. The block is empty only at the end.
  std::uint64_t next(const FileFormat& format, ByteBuffer& block);

 private:
  struct Cut {
    std::size_t bytes = 0;
    std::uint64_t lines = 0;
  };
  void read_head();
  [[nodiscard]] Cut find_cut(const FileFormat& format, std::string_view text);
  [[nodiscard]] Cut cut_by_scanning(const FileFormat& format, std::string_view text);
  [[noreturn]] void refuse_long_row(const FileFormat& format, std::string_view text) const;

  std::unique_ptr<ByteSource> stream_;
  std::string name_;
  TextOptions options_;
  ByteBuffer ahead_;  ///< read, and not yet in a block
  std::string_view head_;
  std::string passed_over_;
  bool ended_ = false;
  std::uint64_t line_ = 1;
  TextRecord record_;
  ByteBuffer marks_;
  Arena arena_;
};

}  // namespace xmlmap

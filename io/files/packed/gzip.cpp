#include "io/files/packed/gzip.hpp"

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <vector>

#include "model/support/shared_library.hpp"

namespace xmlmap {
namespace {

struct Isal : SharedLibrary {
  Isal() : SharedLibrary("libisal.so.2", "libisal2") {}
  XMLMAP_IMPORT(isal_inflate_init);
  XMLMAP_IMPORT(isal_inflate);
  XMLMAP_IMPORT(isal_deflate_init);
  XMLMAP_IMPORT(isal_deflate);
};

constexpr std::size_t gzip_buffer_bytes = 128 << 10;
/// ISA-L counts in 32 bits.
constexpr std::size_t most_in_one_call = 1 << 30;

class GzipSource final : public ByteSource {
 public:
  GzipSource(std::unique_ptr<ByteSource> packed, std::string name)
      : packed_(std::move(packed)), name_(std::move(name)) {
    state_.block_state = ISAL_BLOCK_FINISH;
  }

  std::size_t read(std::span<char> room) override {
    const std::size_t size = std::min(room.size(), most_in_one_call);
    while (state_.block_state != ISAL_BLOCK_FINISH || start_member()) {
      const bool starved = unread_.empty() && !top_up(1);
      state_.next_in = reinterpret_cast<std::uint8_t*>(unread_.data());
      state_.avail_in = unread_.size();
      state_.next_out = reinterpret_cast<std::uint8_t*>(room.data());
      state_.avail_out = size;
      const int status = isal_.isal_inflate(&state_);
      if (status != ISAL_DECOMP_OK) {
        throw cannot_unpack(name_, status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "it is damaged");
      }
      unread_ = unread_.last(state_.avail_in);
      if (state_.avail_out < size) return size - state_.avail_out;
      if (starved && state_.block_state != ISAL_BLOCK_FINISH) throw cannot_unpack(name_, "it is cut off");
    }
    return 0;
  }

 private:
  /// Reads until `wanted` bytes are unread; false if the end came first.
  bool top_up(std::size_t wanted) {
    if (unread_.size() >= wanted) return true;
    if (!unread_.empty()) std::memmove(buffer_.get(), unread_.data(), unread_.size());
    unread_ = {buffer_.get(), unread_.size()};
    while (unread_.size() < wanted) {
      const std::size_t got = packed_->read({buffer_.get() + unread_.size(), gzip_buffer_bytes - unread_.size()});
      if (got == 0) return false;
      unread_ = {buffer_.get(), unread_.size() + got};
    }
    return true;
  }

  bool start_member() {
    // Tapes and some transfer programs pad a file with zeros.
    while (top_up(1) && unread_.front() == '\0') unread_ = unread_.subspan(1);
    if (unread_.empty()) return false;
    // ISA-L 2.30 misreads a header that comes in two pieces.
    constexpr std::size_t room_for_header = 8 << 10;
    top_up(room_for_header);
    if (unread_.front() != '\x1F') throw cannot_unpack(name_, "other bytes follow the compressed data");
    isal_.isal_inflate_init(&state_);
    state_.crc_flag = ISAL_GZIP;
    return true;
  }

  const Isal& isal_ = loaded<Isal>();
  std::unique_ptr<ByteSource> packed_;
  std::string name_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(gzip_buffer_bytes);
  std::span<char> unread_;
  inflate_state state_{};
};

class GzipSink final : public ByteSink {
 public:
  explicit GzipSink(std::unique_ptr<ByteSink> packed) : packed_(std::move(packed)) {
    isal_.isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf = workspace_.data();
    stream_.level_buf_size = workspace_.size();
  }

  void write(std::string_view bytes) override {
    // ISA-L's output depends on how its input is cut, and ours must not depend on threads.
    while (!bytes.empty()) {
      const std::string_view piece = bytes.substr(0, gzip_buffer_bytes - waiting_.size());
      waiting_.append(piece);
      bytes.remove_prefix(piece.size());
      if (waiting_.size() == gzip_buffer_bytes) deflate();
    }
  }

  void finish() override {
    stream_.end_of_stream = 1;
    deflate();
    packed_->finish();
  }

 private:
  void deflate() {
    stream_.next_in = reinterpret_cast<std::uint8_t*>(waiting_.data());
    stream_.avail_in = waiting_.size();
    do {
      char* const out = deflated_.reserve(gzip_buffer_bytes);
      stream_.next_out = reinterpret_cast<std::uint8_t*>(out);
      stream_.avail_out = gzip_buffer_bytes;
      if (isal_.isal_deflate(&stream_) != COMP_OK) throw Error(ErrorCode::io, {}, "cannot compress the output");
      packed_->write({out, gzip_buffer_bytes - stream_.avail_out});
    } while (stream_.end_of_stream != 0 ? stream_.internal_state.state != ZSTATE_END : stream_.avail_in > 0);
    waiting_.clear();
  }

  const Isal& isal_ = loaded<Isal>();
  std::unique_ptr<ByteSink> packed_;
  std::vector<std::uint8_t> workspace_ = std::vector<std::uint8_t>(ISAL_DEF_LVL2_DEFAULT);
  ByteBuffer waiting_;
  ByteBuffer deflated_;
  isal_zstream stream_{};
};

}  // namespace

std::unique_ptr<ByteSource> gzip_source(std::unique_ptr<ByteSource> packed, std::string name) {
  return std::make_unique<GzipSource>(std::move(packed), std::move(name));
}

std::unique_ptr<ByteSink> gzip_sink(std::unique_ptr<ByteSink> packed) {
  return std::make_unique<GzipSink>(std::move(packed));
}

Error cannot_unpack(const std::string& name, std::string_view cause) {
  return {ErrorCode::data, {name}, fmt::format("cannot unpack: {}", cause), "copy or download the file again"};
}

}  // namespace xmlmap

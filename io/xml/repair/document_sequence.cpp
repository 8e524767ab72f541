#include "io/xml/repair/document_sequence.hpp"

#include <algorithm>
#include <utility>

#include "io/xml/scanner/byte_index.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

constexpr std::string_view declaration_start = "<?xml ";
constexpr std::size_t holding_step = 16 << 10;

}  // namespace

void DocumentSequence::reset(std::unique_ptr<ByteSource> source) {
  source_ = std::move(source);
  failure_ = nullptr;
  held_.clear();
  given_ = scanned_ = owes_declaration_ = 0;
}

void DocumentSequence::start(ByteBuffer& head, std::unique_ptr<ByteSource> rest, std::uint64_t line) {
  reset(std::move(rest));
  bounds_.start(line, blanks_text_);
  head.truncate(scan_outside({head.data(), head.size()}));
}

/// Stands after a document that ends at `line`.
void DocumentSequence::end_at(std::uint64_t line) {
  bounds_.start(line, blanks_text_);
  static_cast<void>(bounds_.scan({}, true));
}

void DocumentSequence::next() { bounds_.start(bounds_.line(), blanks_text_); }

std::uint64_t DocumentSequence::line() const {
  return bounds_.line() - count_newlines(held_.view().substr(given_, scanned_ - given_));
}

std::size_t DocumentSequence::read_source(std::span<char> room) {
  std::size_t count = 0;
  try {
    count = source_->read(room);
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  if (count == 0) source_.reset();
  return count;
}

void DocumentSequence::hold_more(std::size_t count) {
  if (given_ > 0) {
    std::memmove(held_.data(), held_.data() + given_, held_.size() - given_);
    held_.truncate(held_.size() - given_);
    scanned_ -= std::exchange(given_, 0);
  }
  held_.extend(read_source({held_.reserve(count), count}));
}

std::size_t DocumentSequence::scan_outside(std::span<char> bytes) {
  const std::size_t count = bounds_.scan(bytes, is_all_read());
  held_.clear();
  held_.append({bytes.data() + count, bytes.size() - count});
  given_ = scanned_ = 0;
  if (bounds_.was_interrupted()) owes_declaration_ = declaration_start.size();
  return count;
}

void DocumentSequence::scan_held() {
  scanned_ += bounds_.scan({held_.data() + scanned_, held_.size() - scanned_}, is_all_read());
  if (bounds_.was_interrupted()) owes_declaration_ = declaration_start.size();
}

std::size_t DocumentSequence::read(std::span<char> room) {
  while (given_ == scanned_ && !bounds_.has_ended()) {
    const std::string_view unjudged = held_.view().substr(given_);
    if (source_ && unjudged.size() < std::min<std::size_t>(room.size() / 2, 128)) {
      const std::size_t kept = unjudged.copy(room.data(), unjudged.size());
      if (const std::size_t count = scan_outside(room.first(kept + read_source(room.subspan(kept))))) return count;
      continue;
    }
    scan_held();
    if (given_ < scanned_ || bounds_.has_ended()) break;
    if (source_) {
      hold_more(holding_step);
      continue;
    }
    const std::exception_ptr failure = failure_;
    reset(nullptr);
    end_at(bounds_.line());
    std::rethrow_exception(failure);
  }
  if (given_ == scanned_) {
    const std::size_t count =
        declaration_start.copy(room.data(), room.size(), declaration_start.size() - owes_declaration_);
    owes_declaration_ -= count;
    return count;
  }
  const std::size_t count = held_.view().copy(room.data(), std::min(room.size(), scanned_ - given_), given_);
  given_ += count;
  return count;
}

bool DocumentSequence::skip(std::size_t most) {
  for (std::size_t done = 0; !bounds_.has_ended() && done <= most; done += holding_step) {
    given_ = scanned_;
    if (source_) hold_more(holding_step);
    scan_held();
    if (failure_ && !bounds_.has_ended()) {
      // It is left for the next document to throw.
      scanned_ = held_.size();
      end_at(bounds_.line());
    }
  }
  given_ = scanned_;
  owes_declaration_ = 0;
  return bounds_.has_ended();
}

void DocumentSequence::take_whole(FollowingDocuments& out, std::size_t size) {
  while (source_ && held_.size() - given_ < size) hold_more(size - (held_.size() - given_));
  const std::size_t end = std::min(held_.size(), given_ + size);
  const bool is_last = is_all_read() && end == held_.size();
  out.bytes.clear();
  out.documents.clear();
  std::uint64_t line = bounds_.line();
  for (; given_ < end; line = bounds_.line()) {
    bounds_.start(line, false);
    const std::size_t count = bounds_.scan({held_.data() + given_, end - given_}, is_last);
    if (!bounds_.has_ended()) break;
    const std::size_t before = out.bytes.size();
    out.bytes.append(held_.view().substr(given_, count));
    if (bounds_.was_interrupted()) out.bytes.append(declaration_start);
    out.documents.push_back({.size = out.bytes.size() - before, .line = line, .has_text = bounds_.text_line() > 0});
    given_ += count;
  }
  scanned_ = given_;
  end_at(line);
}

}  // namespace xmlmap

#include "mapper/flattening/read/projecting_feed.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include "io/cancel.hpp"
#include "io/files/spill_file.hpp"
#include "io/xml/document_reader.hpp"
#include "model/support/limit_errors.hpp"

namespace xmlmap::flattening {
namespace {

class ProjectingFeed final : public Feed {
 public:
  ProjectingFeed(Feed& feed, const Plan& plan, const RunOptions& options)
      : feed_(feed), plan_(plan), options_(options), spill_(options.temp_dir) {}

  bool next(Load& load, std::string_view next_start) override {
    while (waiting_.empty() || must_wait(waiting_.front().load)) {
      stop_if_cancelled(options_.cancel());
      Waiting next;
      if (!feed_.next(next.load, next_start)) return false;
      if (next.load.is_piece() && !next.load.prolog->needs_libxml2) project(next.load);
      put_away(next);
      waiting_.push_back(std::move(next));
    }
    Waiting& first = waiting_.front();
    if (first.spilled) {
      spill_.read(*first.spilled, first.load.piece.bytes);
    } else {
      memory_ -= first.load.piece.bytes.size();
    }
    load = std::move(first.load);
    waiting_.pop_front();
    if (waiting_.empty()) spill_.clear();
    return true;
  }

  void set_load_bytes(std::size_t bytes) override { feed_.set_load_bytes(bytes); }
  [[nodiscard]] std::vector<std::string> notes() const override { return feed_.notes(); }

 private:
  struct Waiting {
    Load load;
    std::optional<SpillFile::Extent> spilled;
  };
  struct Reading {
    Reading(std::shared_ptr<const Prolog> of, const Plan& plan, const Limits& limits)
        : prolog(std::move(of)), projector(plan), reader(projector, limits) {
      reader.start(*prolog);
    }
    std::shared_ptr<const Prolog> prolog;
    Projector projector;
    DocumentReader<Projector> reader;
    bool has_failed = false;
  };

  [[nodiscard]] bool must_wait(const Load& load) const {
    return !load.projections.empty() && load.projections.back().get() == reading_->projector.incomplete();
  }

  void project(Load& load) {
    if (!reading_ || reading_->prolog != load.prolog) reading_.emplace(load.prolog, plan_, options_.limits);
    Projector& projector = reading_->projector;
    const std::uint64_t end = load.piece.offset + load.piece.bytes.size();
    reading_->has_failed = reading_->has_failed || load.failure || !scan(load);
    if (reading_->has_failed) projector.give_up();
    load.projections = projector.end_piece(end);
  }

  /// False for a malformed document.
  bool scan(Load& load) {
    // Preparing a piece changes it, so this works on a copy.
    copy_.bytes.clear();
    copy_.bytes.append(load.piece.bytes.view());
    copy_.offset = load.piece.offset;
    copy_.first_line = load.piece.first_line;
    copy_.is_last = load.piece.is_last;
    copy_.repair = load.piece.repair;
    copy_.repairs = {};
    copy_.prepare();
    try {
      reading_->reader.read(copy_);
      if (reading_->projector.unfinished_bytes() > options_.limits.value_bytes)
        throw too_long(options_.limits, {load.prolog->source, copy_.first_line});
    } catch (const Error&) {
      load.projection_failure = std::current_exception();
    }
    return !load.projection_failure;
  }

  void put_away(Waiting& next) {
    ByteBuffer& bytes = next.load.piece.bytes;
    if (waiting_.empty() || memory_ + bytes.size() <= options_.memory / 8) {
      memory_ += bytes.size();
    } else {
      next.spilled = spill_.append(std::exchange(bytes, {}).view());
    }
  }

  Feed& feed_;
  const Plan& plan_;
  const RunOptions& options_;
  std::optional<Reading> reading_;
  Piece copy_;
  std::deque<Waiting> waiting_;
  std::size_t memory_ = 0;
  SpillFile spill_;
};

}  // namespace

std::unique_ptr<Feed> projecting_feed(Feed& feed, const Plan& plan, const RunOptions& options) {
  return std::make_unique<ProjectingFeed>(feed, plan, options);
}

}  // namespace xmlmap::flattening

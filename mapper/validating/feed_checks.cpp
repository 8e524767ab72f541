#include "mapper/validating/feed_checks.hpp"

#include <atomic>

#include "mapper/validating/checking_readers.hpp"

namespace xmlmap::validating {
namespace {

/// Calls `read`, and returns the error if it is the document's fault. Any other ends the run.
template <class Read>
std::optional<Error> failure_of(const Read& read) {
  try {
    read();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::malformed && error.code() != ErrorCode::limit) throw;
    return error;
  }
  return std::nullopt;
}

class FeedChecks {
 public:
  FeedChecks(flattening::Feed& feed, const XmlOptions& xml, const Check& check, const CheckOptions& options,
             const Pipeline& pipeline)
      : feed_(feed),
        xml_(xml),
        check_(check),
        options_(options),
        pipeline_(pipeline),
        ordered_(check, options),
        items_(pipeline.slots()),
        workers_(pipeline.threads()) {}

  std::uint64_t run(const std::function<bool(Verdict&)>& take) {
    const auto report = [&](std::size_t slot, std::size_t) {
      Item& item = items_[slot];
      if (item.load.is_piece()) read_in_order(item);
      for (Verdict& verdict : item.verdicts) {
        verdict.document += documents_;
        if (is_wanted_) is_wanted_ = take(verdict);
      }
      documents_ += item.documents;
    };
    pipeline_.run([&](std::size_t slot) { return fill(items_[slot]); },
                  {{Pipeline::Order::any, [&](std::size_t slot, std::size_t thread) { read(items_[slot], thread); }},
                   {Pipeline::Order::as_taken, report}});
    return documents_;
  }

 private:
  struct Item {
    flattening::Load load;
    CheckedAhead ahead;
    std::uint64_t documents = 0;  ///< that start in it; its verdicts count from these until they are reported
    std::vector<Verdict> verdicts;
  };
  struct Worker {
    explicit Worker(const FeedChecks& run) : checker(run.check_, run.options_), input(run.xml_) {}
    SpeculativeChecker checker;
    XmlInput input;
    Piece piece;
  };

  bool fill(Item& item) {
    item.load.clear();
    item.verdicts.clear();
    item.ahead.runs.clear();
    item.documents = 0;
    item.ahead.guess = pipeline_.threads() > 1 ? ordered_.guess() : nullptr;
    return is_wanted_ && feed_.next(item.load, item.ahead.guess ? item.ahead.guess->start : std::string_view());
  }

  static void add_verdict(Item& item, const std::string& source, std::vector<Fault>& faults,
                          std::optional<Error> failure, std::string svrl = {}) {
    if (faults.empty() && !failure && svrl.empty()) return;
    item.verdicts.push_back({.document = item.documents,
                             .source = source,
                             .faults = std::exchange(faults, {}),
                             .failure = std::move(failure),
                             .svrl = std::move(svrl)});
  }

  void read(Item& item, std::size_t thread) {
    if (!workers_[thread]) workers_[thread] = std::make_unique<Worker>(*this);
    Worker& worker = *workers_[thread];
    flattening::Load& load = item.load;
    if (load.prolog && !load.failure) load.piece.prepare();
    if (load.is_piece()) {
      if (!load.failure) worker.checker.read_ahead(load.piece, *load.prolog, item.ahead);
      return;
    }
    const auto read_whole = [&](const std::string& source, const auto& read_it) {
      ++item.documents;
      std::optional<Error> failure = failure_of(read_it);
      add_verdict(item, source, worker.checker.faults(), std::move(failure), std::exchange(worker.checker.svrl(), {}));
    };
    if (load.table != nullptr) {
      load.for_each_embedded(
          [&](const BadRow& bad) {
            read_whole(load.rows.source, [&] { throw Error(ErrorCode::malformed, bad.place, bad.reason, bad.hint); });
          },
          [&](std::string_view document, std::uint64_t line, std::span<const Cell>) {
            read_whole(load.rows.source,
                       [&] { read_opened(worker, worker.input.open_text(document, load.rows.source, line)); });
            return true;
          });
    }
    for (const Document& file : load.files) {
      read_whole(file.name, [&] { read_opened(worker, worker.input.open(file.open(), file.name)); });
    }
    if (!load.prolog) return;
    read_whole(load.prolog->source, [&] {
      worker.checker.start(*load.prolog);
      worker.checker.read(load.piece);
    });
  }

  void read_opened(Worker& worker, const Prolog& prolog) const {
    worker.checker.start(prolog);
    do {
      worker.input.next(worker.piece, 8 * xml_.piece_bytes);
      worker.piece.prepare();
      worker.checker.read(worker.piece);
    } while (!worker.piece.is_last);
  }

  void read_in_order(Item& item) {
    flattening::Load& load = item.load;
    const bool is_first = std::exchange(prolog_, load.prolog) != load.prolog;
    if (has_given_up_ && !is_first) return;
    item.documents = is_first ? 1 : 0;
    std::optional<Error> failure = failure_of([&] {
      if (is_first) ordered_.start(*prolog_);
      if (load.failure) std::rethrow_exception(load.failure);
      ordered_.read(load.piece, item.ahead);
    });
    has_given_up_ = failure.has_value();
    add_verdict(item, prolog_->source, ordered_.faults(), std::move(failure));
  }

  flattening::Feed& feed_;
  const XmlOptions& xml_;
  const Check& check_;
  const CheckOptions& options_;
  const Pipeline& pipeline_;
  OrderedChecker ordered_;
  std::vector<Item> items_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::shared_ptr<const Prolog> prolog_;  ///< of the last large document
  bool has_given_up_ = false;
  std::atomic<bool> is_wanted_ = true;
  std::uint64_t documents_ = 0;
};

}  // namespace

std::uint64_t check_feed(flattening::Feed& feed, const XmlOptions& xml, const Check& check, const CheckOptions& options,
                         const Pipeline& pipeline, const std::function<bool(Verdict&)>& take) {
  return FeedChecks(feed, xml, check, options, pipeline).run(take);
}

}  // namespace xmlmap::validating

#include "mapper/building/validate/chunk_checks.hpp"

#include "mapper/building/validate/validation.hpp"

namespace xmlmap::building {
namespace {

/// What the written documents have in common. Their own prologs are passed over, since they name another encoding.
Prolog common_prolog(const Plan& plan) {
  const XmlOptions options = reading_options(plan);
  Prolog prolog = XmlInput(options).open_text("<root/>", "the result", 1);
  // Only the scanner reports offsets, and build refers to none of the entities that need libxml2.
  prolog.needs_libxml2 = false;
  return prolog;
}

void fill_piece(Piece& piece, const XmlChunk& written, std::size_t begin, std::size_t end) {
  piece.bytes.clear();
  piece.bytes.append(written.xml.substr(begin, end - begin));
  piece.offset = ChunkChecks::offset_of(written) + begin;
  piece.prepare();
}

void move_faults(std::vector<validating::Fault>& from, std::vector<validating::Fault>& to) {
  std::ranges::move(from, std::back_inserter(to));
  from.clear();
}

}  // namespace

validating::CheckOptions check_options(const Plan& plan) {
  validating::CheckOptions options = validating::CheckOptions::beside_rows(plan.options);
  options.traces_faults = true;
  return options;
}

ChunkChecks::ChunkChecks(const Job& job)
    : job_(job),
      options_(check_options(job.plan)),
      prolog_(common_prolog(job.plan)),
      ordered_(*job.check, options_),
      works_(job.pipeline.slots()),
      workers_(job.pipeline.threads()) {}

void ChunkChecks::check_ahead(const XmlChunk& written, std::size_t slot, std::size_t thread) {
  std::unique_ptr<Worker>& worker = workers_[thread];
  if (!worker) worker = std::make_unique<Worker>(*job_.check, options_);
  Work& work = works_[slot];
  const std::vector<DocumentStart>& starts = written.starts;
  work.faults.clear();
  work.starts_document = !starts.empty();
  work.ahead.guess = job_.pipeline.threads() > 1 ? ordered_.guess() : nullptr;
  fill_piece(work.rest, written, 0, starts.empty() ? written.xml.size() : starts.front().offset);
  worker->checker.read_ahead(work.rest, prolog_, work.ahead);

  for (std::size_t index = 0; index < starts.size(); ++index) {
    const std::size_t begin = starts[index].offset + job_.plan.prolog.size();
    if (index + 1 == starts.size()) return fill_piece(work.last, written, begin, written.xml.size());
    fill_piece(worker->piece, written, begin, starts[index + 1].offset);
    worker->checker.start(prolog_);
    worker->checker.read(worker->piece);
    move_faults(worker->checker.faults(), work.faults);
  }
}

std::vector<validating::Fault>& ChunkChecks::check_in_order(std::size_t slot) {
  Work& work = works_[slot];
  if (!work.rest.bytes.empty()) {
    ordered_.read(work.rest, work.ahead);
    move_faults(work.faults, ordered_.faults());
    work.faults.swap(ordered_.faults());
  }
  if (work.starts_document) {
    work.ahead.runs.clear();
    ordered_.start(prolog_);
    ordered_.read(work.last, work.ahead);
    move_faults(ordered_.faults(), work.faults);
  }
  return work.faults;
}

}  // namespace xmlmap::building

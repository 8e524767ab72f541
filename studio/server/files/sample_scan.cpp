#include "studio/server/files/sample_scan.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>

#include "io/xml/document_reader.hpp"
#include "mapper/inference/survey/surveyor.hpp"

namespace xmlmap::studio {

SampleScan::SampleScan(std::vector<std::string> samples, XmlOptions options)
    : samples_(std::move(samples)), options_(std::move(options)), thread_([this](const std::stop_token& stop) {
        try {
          run(stop);
        } catch (const Error& error) {
          note(error);
        } catch (const std::exception& error) {
          note(Error(ErrorCode::io, {}, error.what()));
        }
        const std::scoped_lock lock(mutex_);
        state_.is_done = true;
      }) {}

void SampleScan::run(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  // Previews come first.
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + 5);
  inference::Survey survey;
  inference::Surveyor surveyor(survey, options_.limits);
  DocumentReader<inference::Surveyor> reader(surveyor, options_.limits);
  XmlInput input(options_);
  Piece piece;
  Clock::time_point due = Clock::now();

  const auto documents = open_documents(samples_, {.progress = &progress_});
  while (!stop.stop_requested()) {
    std::optional<Document> document;
    if (!input.has_following() && !(document = documents->next())) break;
    try {
      const Prolog prolog = document ? input.open(document->open(), document->name) : input.open_following();
      surveyor.start_document(prolog.source);
      reader.start(prolog);
      do {
        input.next(piece, options_.piece_bytes);
        piece.prepare();
        reader.read(piece);
        if (Clock::now() < due) continue;
        publish(survey.top);
        due = Clock::now() + std::chrono::milliseconds(200);
      } while (!piece.is_last && !stop.stop_requested());
    } catch (const Error& error) {
      note(error);
    }
  }
  publish(survey.top);
}

void SampleScan::publish(const inference::Shape& top) {
  auto copy = std::make_shared<const inference::Shape>(top);
  const std::scoped_lock lock(mutex_);
  state_.top = std::move(copy);
}

void SampleScan::note(const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (!state_.problem) state_.problem = error;
}

SampleScan::State SampleScan::state() const {
  const std::scoped_lock lock(mutex_);
  State state = state_;
  if (progress_.total > 0) state.progress = static_cast<double>(progress_.done) / static_cast<double>(progress_.total);
  return state;
}

}  // namespace xmlmap::studio

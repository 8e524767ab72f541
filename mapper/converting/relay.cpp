#include "mapper/converting/relay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/files/spilled_bytes.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::converting {
namespace {

using building::Trace;

constexpr std::string_view document_prefix = "<document> ";

}  // namespace

class RelayedDocuments::Source final : public DocumentSource {
 public:
  Source(const RelayedDocuments& all, std::size_t first, std::size_t end) : all_(all), next_(first), end_(end) {}

  std::optional<Document> next() override {
    if (next_ == end_) return std::nullopt;
    const std::size_t index = next_++;
    const std::uint64_t begin = all_.documents_[index].offset;
    const std::uint64_t end = next_ < all_.size() ? all_.documents_[next_].offset : all_.text_.size();
    return Document{
        .name = fmt::format("{}{}", document_prefix, index),
        .file_size = end - begin,
        .open = [&file = all_.text_, begin, end] { return std::make_unique<SpilledBytes>(file, begin, end); }};
  }

 private:
  const RelayedDocuments& all_;
  std::size_t next_;
  std::size_t end_;
};

void RelayedDocuments::add(const building::XmlChunk& chunk, std::size_t prolog_size) {
  std::size_t done = 0;
  auto start = chunk.starts.begin();
  const auto copy_up_to = [&](std::size_t offset) {
    for (; start != chunk.starts.end() && start->offset <= offset; ++start) {
      copy(chunk.xml.substr(done, start->offset - done));
      done = start->offset + prolog_size;
      documents_.push_back({.start = *start, .offset = text_.size() + unwritten_.size(), .first_line = line_});
    }
    copy(chunk.xml.substr(done, offset - done));
    done = offset;
  };
  const std::string_view traces = chunk.traces.view();
  for (RawReader reader(traces.data()); reader.at() != traces.data() + traces.size();) {
    const auto trace = reader.raw<Trace>();
    // A line break after its name gives each start tag a line of its own, and changes no content.
    copy_up_to(chunk.xml.find_first_of(" />", trace.offset));
    note_owner(trace, reader.bytes(trace.path_size));
    unwritten_.append('\n');
    ++line_;
  }
  copy_up_to(chunk.xml.size());
  text_.append(unwritten_.view());
  unwritten_.clear();
}

void RelayedDocuments::copy(std::string_view xml) {
  line_ += std::ranges::count(xml, '\n');
  unwritten_.append(xml);
}

void RelayedDocuments::note_owner(const Trace& trace, std::string_view path) {
  if (path == last_path_) return;
  last_path_ = path;
  if (owners_.tail().empty()) first_lines_.push_back(line_);
  append_raw(owners_.tail(), line_);
  append_raw(owners_.tail(), trace);
  owners_.tail().append(path);
  owners_.settle();
}

std::unique_ptr<DocumentSource> RelayedDocuments::open(std::size_t first, std::size_t end) const {
  return std::make_unique<Source>(*this, first, end);
}

std::optional<RelayedDocuments::Owner> RelayedDocuments::owner_of(const Place& place) const {
  if (!place.source.starts_with(document_prefix)) return std::nullopt;
  const auto index = whole_number<std::size_t>(std::string_view(place.source).substr(document_prefix.size()));
  if (!index || *index >= size()) return std::nullopt;
  const std::uint64_t line = documents_[*index].first_line + std::max<std::uint64_t>(place.line, 1) - 1;
  const auto after = std::ranges::upper_bound(first_lines_, line);
  Owner owner;
  if (after == first_lines_.begin()) return owner;
  ByteBuffer buffer;
  const std::string_view block = owners_.block(after - first_lines_.begin() - 1, buffer);
  for (RawReader reader(block.data());
       reader.at() != block.data() + block.size() && reader.raw<std::uint64_t>() <= line;) {
    owner.trace = reader.raw<Trace>();
    owner.path = reader.bytes(owner.trace.path_size);
  }
  return owner;
}

Relay::Relay(building::Job& job, FlattenOptions options)
    : job_(job), documents_(std::make_shared<RelayedDocuments>(options.temp_dir)), options_(std::move(options)) {
  options_.limit.reset();
  options_.rejects.reset();
  options_.xml_encoding.clear();
  options_.max_rejects.reset();
  options_.take_bad_row = nullptr;
  options_.around_publishing = nullptr;
}

void Relay::write_chunk(const building::XmlChunk& written) { documents_->add(written, job_.plan.prolog.size()); }

bool Relay::accept() {
  if (!job_.plan.options.rejects) return true;
  building::RecordStore rejections(job_.workspace);
  FlattenOptions options = options_;
  options.rejects = job_.plan.options.rejects;
  options.take_bad_row = [&](const BadRow& row) {
    const RelayedDocuments::Owner owner = documents_->owner_of(row.place).value_or(RelayedDocuments::Owner());
    const building::Level& level = job_.plan.levels[owner.trace.level];
    if (owner.trace.origin == 0 || (level.rooted && !takes_any_number())) {
      throw Error(ErrorCode::data, row.place, cause_of(row), row.hint);
    }
    job_.bad_rows.add(owner.trace.origin, row);
    const std::string path = owner.path + std::string(padding, '\0');
    amend(rejections, 0, {.level = level.id, .flags = building::Record::bad}, {path.data(), owner.path.size()}, 0, "");
  };
  static_cast<void>(flatten(0, documents_->size(), trial_target(), options));
  if (rejections.empty()) return true;
  job_.reject_records(rejections);
  documents_ = std::make_shared<RelayedDocuments>(options_.temp_dir);
  return false;
}

Summary Relay::flatten(std::size_t first, std::size_t end, const FlattenTarget& target) const {
  return flatten(first, end, target, options_);
}

Summary Relay::flatten(std::size_t first, std::size_t end, const FlattenTarget& target,
                       const FlattenOptions& options) const {
  try {
    Summary summary = xmlmap::flatten(job_.plan.mapping, *documents_->open(first, end), target, options);
    // What the interim documents lack says nothing about the input.
    std::erase_if(summary.notes,
                  [](const std::string& note) { return note.find("never matched") != std::string::npos; });
    return summary;
  } catch (const Error& error) {
    const std::optional<RelayedDocuments::Owner> owner = documents_->owner_of(error.place());
    if (!owner) throw;
    throw Error(error.code(), job_.origins.place_of(owner->trace.origin), error.cause(), error.hint());
  }
}

}  // namespace xmlmap::converting

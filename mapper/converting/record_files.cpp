#include "mapper/converting/record_files.hpp"

#include <algorithm>

#include "io/files/names.hpp"
#include "io/files/output.hpp"
#include "io/tables/formats.hpp"
#include "io/text/text.hpp"
#include "mapper/building/write/file_names.hpp"
#include "mapper/converting/relay.hpp"

namespace xmlmap::converting {
namespace {

/// Passes bytes on to a sink of someone else's, or to none.
class ForwardingSink final : public ByteSink {
 public:
  explicit ForwardingSink(ByteSink* sink) : sink_(sink) {}
  void write(std::string_view bytes) override {
    if (sink_ != nullptr) sink_->write(bytes);
  }
  void finish() override {
    if (sink_ != nullptr) sink_->finish();
  }

 private:
  ByteSink* sink_;
};

class DiscardingSink final : public TableSink {
 public:
  void write(RowBatch& /*batch*/) override {}
  void commit() override {}
};

FlattenOptions for_all_tables(const RunOptions& run) {
  FlattenOptions options{run};
  options.tables.clear();
  return options;
}

class RecordFiles final : public Relay {
 public:
  RecordFiles(building::Job& job, const BuildOutput& output, Summary& written)
      : Relay(job, for_all_tables(job.plan.options)),
        output_(output),
        written_(written),
        files_(job.plan.options.temp_dir, job.plan.options.cancel()) {
    const std::string& location = output.location;
    if (kind_of(location) != LocationKind::file || !format_of(location).delimiter) {
      throw Error(ErrorCode::usage, {without_password(location)},
                  "convert writes XML or a multi-record file, not tables",
                  "name FILE.xml or FILE.txt; `xmlmap flatten` writes tables");
    }
    if (building::FileNames::is_pattern(location)) names_.emplace(job.plan, location);
    if (job.plan.options.split && !(names_ && names_->is_numbered())) {
      throw Error(ErrorCode::usage, {}, "--split needs {n} in the output's name", "write -o 'part{n}.txt'");
    }
    if (!names_ && (output.stream == nullptr || !is_standard_stream(location)))
      job.overwrites.check(WrittenFile::at(location));
  }

  [[nodiscard]] std::vector<building::Slot> wanted_values() const override {
    return names_ ? names_->columns() : std::vector<building::Slot>();
  }
  [[nodiscard]] bool takes_any_number() const override {
    return job_.plan.root().level != nullptr || (names_ && !names_->columns().empty());
  }

  void finish() override {
    if (!names_) return write_file(0, documents_->size(), output_.location);
    for (std::size_t document = 0; document < documents_->size(); ++document) {
      const building::DocumentStart& start = documents_->start(document);
      const std::string name = names_->next(start, job_.origins.place_of(start.origin));
      job_.overwrites.check(WrittenFile::at(name));
      write_file(document, document + 1, name);
    }
  }
  void publish() override { files_.publish(); }

 private:
  [[nodiscard]] FlattenTarget target_for(const std::function<std::unique_ptr<ByteSink>()>& open) const {
    const TextOptions text{.usual_delimiter = format_of(output_.location).delimiter.value_or(',')};
    return {.medium = Medium::records, .open = [=](std::vector<TableLayout> layouts) {
              return text_records_sink(std::move(layouts), open(), text);
            }};
  }
  [[nodiscard]] FlattenTarget trial_target() const override {
    return target_for([] { return std::make_unique<ForwardingSink>(nullptr); });
  }

  void write_file(std::size_t first, std::size_t end, const std::string& name) {
    const Summary summary = flatten(
        first, end, target_for([&]() -> std::unique_ptr<ByteSink> {
          if (!is_standard_stream(name)) return files_.create(name);
          return output_.stream == nullptr ? standard_output() : std::make_unique<ForwardingSink>(output_.stream);
        }));
    written_.tables.resize(summary.tables.size());
    for (std::size_t table = 0; table < summary.tables.size(); ++table) {
      written_.tables[table].table = summary.tables[table].table;
      written_.tables[table].rows += summary.tables[table].rows;
    }
    for (const std::string& note : summary.notes) {
      if (std::ranges::count(written_.notes, note) == 0) written_.notes.push_back(note);
    }
  }

  BuildOutput output_;
  Summary& written_;
  std::optional<building::FileNames> names_;
  OutputFiles files_;
};

class RecordsAsTables final : public Relay {
 public:
  RecordsAsTables(building::Job& job, const FlattenTarget& target, const FlattenOptions& options,
                  std::function<Place(Place)>& real_place, Summary& flattened)
      : Relay(job, options), target_(target), real_place_(real_place), flattened_(flattened) {
    for (const WrittenFile& file : target.files) job.overwrites.check(file);
  }

  [[nodiscard]] bool takes_any_number() const override { return job_.plan.root().level != nullptr; }

  void finish() override {
    real_place_ = [documents = documents_, origins = job_.origins](const Place& place) {
      const std::optional<RelayedDocuments::Owner> owner = documents->owner_of(place);
      return owner ? origins.place_of(owner->trace.origin) : place;
    };
    flattened_ = flatten(0, documents_->size(), target_);
  }
  void publish() override {}

 private:
  [[nodiscard]] FlattenTarget trial_target() const override {
    FlattenTarget trial = target_;
    trial.open = [](const std::vector<TableLayout>&) { return std::make_unique<DiscardingSink>(); };
    return trial;
  }

  const FlattenTarget& target_;
  std::function<Place(Place)>& real_place_;
  Summary& flattened_;
};

}  // namespace

std::unique_ptr<building::DocumentSink> open_record_files(building::Job& job, const BuildOutput& output,
                                                          Summary& written) {
  return std::make_unique<RecordFiles>(job, output, written);
}

Summary flatten_record_files(const Mapping& mapping, std::span<const std::string> inputs, const FlattenTarget& target,
                             const FlattenOptions& options, std::function<Place(Place)>& real_place) {
  BuildOptions reading{options};
  reading.tables.clear();
  reading.validate = options.validate;
  FlattenOptions flattening = options;
  flattening.strict = flattening.validate = false;
  Summary flattened;
  const auto open = [&](building::Job& job) {
    return std::make_unique<RecordsAsTables>(job, target, flattening, real_place, flattened);
  };
  Summary summary = build(mapping, inputs, {.open = open}, reading);
  std::ranges::move(flattened.notes, std::back_inserter(summary.notes));
  return summary;
}

}  // namespace xmlmap::converting

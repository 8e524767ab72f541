#include "mapper/building/write/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/files/names.hpp"
#include "io/files/output.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/open.hpp"
#include "io/xml_writer/encoded_sink.hpp"
#include "mapper/building/write/file_names.hpp"

namespace xmlmap::building {
namespace {

class BorrowedSink final : public ByteSink {
 public:
  explicit BorrowedSink(ByteSink& sink) : sink_(sink) {}
  void write(std::string_view bytes) override { sink_.write(bytes); }
  void finish() override { sink_.finish(); }

 private:
  ByteSink& sink_;
};

/// What the sinks that write files or a stream have in common.
class FileSink : public DocumentSink {
 public:
  explicit FileSink(const Job& job)
      : plan_(job.plan),
        origins_(job.origins),
        overwrites_(job.overwrites),
        files_(plan_.options.temp_dir, plan_.options.cancel()) {}

  void write(std::string_view xml) override { stream_->write(xml); }
  void finish() override {
    if (stream_) std::exchange(stream_, nullptr)->finish();
  }
  void publish() override { files_.publish(plan_.options.append ? OutputFiles::Sync::to_disk : OutputFiles::Sync::no); }

 protected:
  void open(const BuildOutput& output) {
    const bool is_stream = is_standard_stream(output.location);
    if (!is_stream || output.stream == nullptr) overwrites_.check(WrittenFile::at(output.location));
    std::unique_ptr<ByteSink> sink = !is_stream                 ? files_.create(output.location)
                                     : output.stream == nullptr ? standard_output()
                                                                : std::make_unique<BorrowedSink>(*output.stream);
    if (plan_.options.append) {
      // An append comes here only if it found no document, or an empty one.
      const std::optional<FileStatus> status = status_of(output.location);
      files_.replace_only(output.location, status && status->size == 0 ? status : std::nullopt);
    }
    stream_ = encode_xml(std::move(sink), plan_.mapping.xml.encoding, output.location);
  }
  void remove(const std::string& file) {
    overwrites_.check({.path = file});
    files_.remove(file);
  }

  const Plan& plan_;
  const Origins& origins_;

 private:
  const OverwriteGuard& overwrites_;
  OutputFiles files_;
  std::unique_ptr<ByteSink> stream_;
};

class OneDocument final : public FileSink {
 public:
  OneDocument(const Job& job, const BuildOutput& output) : FileSink(job) { open(output); }

  [[nodiscard]] std::vector<Slot> wanted_values() const override { return document_columns(plan_); }
  [[nodiscard]] bool takes_any_number() const override { return false; }

  void begin(const DocumentStart& start) override {
    if (!first_) {
      first_ = start;
      return;
    }
    const auto differing = std::ranges::mismatch(start.values, first_->values).in1;
    std::string cause = "this row needs a second document";
    if (differing != start.values.end()) {
      const Field& column = plan_.mapping.fields[wanted_values()[differing - start.values.begin()]];
      cause += fmt::format(", as its {} is not that of {}", column.name, origins_.place_of(first_->origin).text());
      if (column.role == Field::Role::file)
        throw Error(ErrorCode::data, origins_.place_of(start.origin), cause, "write to a folder: -o out/");
    }
    throw Error(ErrorCode::data, origins_.place_of(start.origin), cause,
                fmt::format("write a file for each: -o 'out/{}.xml'", distinct_name()));
  }

 private:
  /// A pattern that gives no two documents the same name.
  [[nodiscard]] std::string distinct_name() const {
    const Level* const root = plan_.root().level;
    const std::vector<FieldId> columns = wanted_values();
    std::string name;
    for (const FieldId field : root != nullptr && columns.size() > 1 ? root->scope->key : columns) {
      if (std::ranges::count(columns, field) == 0) return "{n}";
      name += fmt::format("{}{{{}}}", name.empty() ? "" : "-", plan_.mapping.fields[field].name);
    }
    return name.empty() || (root == nullptr && columns.size() > 1) ? "{n}" : name;
  }

  std::optional<DocumentStart> first_;
};

class DocumentPerFile final : public FileSink {
 public:
  DocumentPerFile(const Job& job, FileNames names) : FileSink(job), names_(std::move(names)) {}

  [[nodiscard]] std::vector<Slot> wanted_values() const override { return names_.columns(); }
  [[nodiscard]] bool takes_any_number() const override {
    return !names_.columns().empty() || plan_.root().level != nullptr;
  }

  void begin(const DocumentStart& start) override {
    FileSink::finish();
    open({names_.next(start, origins_.place_of(start.origin))});
  }
  void finish() override {
    FileSink::finish();
    for (const std::string& file : names_.surplus_parts()) remove(file);
  }

 private:
  FileNames names_;
};

/// For `embedded.separator`.
class SeparatedDocuments final : public FileSink {
 public:
  SeparatedDocuments(const Job& job, const BuildOutput& output)
      : FileSink(job), separator_(plan_.mapping.embedded->separator) {
    open(output);
  }

  [[nodiscard]] bool takes_any_number() const override { return true; }
  void begin(const DocumentStart& start) override {
    end_document(separator_);
    origin_ = start.origin;
  }
  void write(std::string_view xml) override { document_ += xml; }
  void finish() override {
    end_document(plan_.mapping.xml.newline);
    FileSink::write(unwritten_);
    FileSink::finish();
  }

 private:
  void end_document(std::string_view ending) {
    constexpr std::size_t worth_a_write = 64 << 10;
    if (document_.empty()) return;
    document_.resize(document_.size() - plan_.mapping.xml.newline.size());
    if (document_.find(separator_) != std::string::npos) {
      throw Error(ErrorCode::data, origins_.place_of(origin_),
                  fmt::format("the document holds the separator {}", in_quotes(separator_)),
                  "choose another embedded.separator; for a line break, set xml: {indent: 0, declaration: false}");
    }
    unwritten_.append(document_).append(ending);
    document_.clear();
    if (unwritten_.size() >= worth_a_write) FileSink::write(std::exchange(unwritten_, ""));
  }

  std::string separator_;
  Origin origin_ = 0;
  std::string document_;
  std::string unwritten_;
};

}  // namespace

void DocumentSink::write_chunk(const XmlChunk& written) {
  std::size_t done = 0;
  for (const DocumentStart& start : written.starts) {
    if (start.offset > done) write(written.xml.substr(done, start.offset - done));
    done = start.offset;
    begin(start);
  }
  if (written.xml.size() > done) write(written.xml.substr(done));
}

std::vector<FieldId> document_columns(const Plan& plan) {
  std::vector<FieldId> columns;
  for (const Level& level : plan.levels) {
    if (!level.rooted) break;
    std::ranges::copy_if(level.stored, std::back_inserter(columns),
                         [&](Slot slot) { return slot < plan.mapping.fields.size() && !plan.is_worked_out(slot); });
  }
  return columns;
}

std::unique_ptr<DocumentSink> open_document_sink(const Job& job, const BuildOutput& output) {
  const Plan& plan = job.plan;
  const std::optional<Embedded>& embedded = plan.mapping.embedded;
  if (embedded && !embedded->column.empty()) return open_table_of_documents(job, output.location);
  if (const LocationKind kind = kind_of(output.location);
      kind == LocationKind::database || kind == LocationKind::workbook) {
    throw Error(ErrorCode::usage, {without_password(output.location)}, "build writes XML, not tables",
                "name FILE.xml; `xmlmap flatten` writes tables");
  }
  if (embedded) return std::make_unique<SeparatedDocuments>(job, output);

  std::optional<FileNames> names;
  if (FileNames::is_pattern(output.location)) names.emplace(plan, output.location);
  if (plan.options.split && !(names && names->is_numbered())) {
    throw Error(ErrorCode::usage, {}, "--split needs {n} in the output's name", "write -o 'part{n}.xml'");
  }
  if (names) return std::make_unique<DocumentPerFile>(job, std::move(*names));
  return std::make_unique<OneDocument>(job, output);
}

}  // namespace xmlmap::building

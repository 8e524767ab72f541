#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>

#include <exception>
#include <future>
#include <stdexcept>
#include <utility>

#include "io/parquet/module.hpp"

namespace xmlmap {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

class CallbackOutput final : public arrow::io::OutputStream {
 public:
  explicit CallbackOutput(ParquetModule::Write write) : write_(std::move(write)) {}

  using OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    if (closed_) return arrow::Status::IOError("closed");
    try {
      write_({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    } catch (...) {
      failure_ = std::current_exception();
      closed_ = true;
      return arrow::Status::IOError("cannot write");
    }
    position_ += size;
    return arrow::Status::OK();
  }
  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  [[nodiscard]] bool closed() const override { return closed_; }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  ParquetModule::Write write_;
  std::exception_ptr failure_;
  std::int64_t position_ = 0;
  bool closed_ = false;
};

class CallbackInput final : public arrow::io::RandomAccessFile {
 public:
  CallbackInput(std::int64_t size, ParquetModule::ReadAt read_at) : size_(size), read_at_(std::move(read_at)) {}

  using RandomAccessFile::ReadAt;
  arrow::Result<std::int64_t> Read(std::int64_t size, void* room) override {
    size = std::clamp<std::int64_t>(size_ - position_, 0, size);
    try {
      read_at_(position_, {static_cast<char*>(room), static_cast<std::size_t>(size)});
    } catch (const std::exception& error) {
      return arrow::Status::IOError(error.what());
    }
    position_ += size;
    return size;
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateBuffer(std::clamp<std::int64_t>(size_ - position_, 0, size)));
    ARROW_RETURN_NOT_OK(Read(buffer->size(), buffer->mutable_data()));
    return buffer;
  }
  arrow::Status Seek(std::int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> GetSize() override { return size_; }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  std::int64_t size_;
  std::int64_t position_ = 0;
  ParquetModule::ReadAt read_at_;
};

std::shared_ptr<parquet::WriterProperties> writer_properties() {
  parquet::WriterProperties::Builder properties;
  // A column with more distinct values than this goes faster without a dictionary, and gains little from one.
  properties.compression(arrow::Compression::SNAPPY)->dictionary_pagesize_limit(64 << 10);
  properties.data_pagesize(128 << 10)->write_batch_size(8192);
  return properties.build();
}

/// Gathers batches into rounds. With several threads, a round's columns are encoded side by side while the next round
/// is gathered.
class Writer final : public ParquetWriter {
 public:
  Writer(ArrowOwner<ArrowSchema> schema, const ParquetModule::WriterOptions& options, ParquetModule::Write write)
      : schema_(checked(arrow::ImportSchema(schema.get()))),
        output_(std::make_shared<CallbackOutput>(std::move(write))),
        options_(options) {
    parquet::ArrowWriterProperties::Builder threading;
    threading.set_use_threads(options.uses_threads);
    auto opened = parquet::arrow::FileWriter::Open(*schema_, arrow::default_memory_pool(), output_, writer_properties(),
                                                   threading.build());
    output_->rethrow_failure();
    file_ = checked(std::move(opened));
  }
  /// A file that was not finished must not get the footer that makes it look whole.
  ~Writer() override {
    if (encoding_.valid()) encoding_.wait();
    static_cast<void>(output_->Close());
  }

  void write(ArrowOwner<ArrowArray> batch) override {
    constexpr std::size_t rounds_in_group = 8;
    round_.push_back(checked(arrow::ImportRecordBatch(batch.get(), schema_)));
    bytes_in_round_ += arrow::util::TotalBufferSize(*round_.back());
    if (bytes_in_round_ >= options_.group_bytes / rounds_in_group) start_round();
  }

  void finish() override {
    if (!round_.empty()) start_round();
    wait();
    settle(file_->Close());
  }

 private:
  void wait() {
    if (encoding_.valid()) encoding_.get();
  }

  void start_round() {
    wait();
    auto work = [this, round = std::exchange(round_, {}), bytes = std::exchange(bytes_in_round_, 0)] {
      if (bytes_in_group_ >= options_.group_bytes) {
        bytes_in_group_ = 0;
        settle(file_->NewBufferedRowGroup());
      }
      bytes_in_group_ += bytes;
      settle(file_->WriteRecordBatch(*checked(arrow::ConcatenateRecordBatches(round))));
    };
    if (options_.uses_threads) {
      encoding_ = std::async(std::launch::async, std::move(work));
    } else {
      work();
    }
  }

  void settle(const arrow::Status& status) const {
    output_->rethrow_failure();
    check(status);
  }

  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<CallbackOutput> output_;
  std::unique_ptr<parquet::arrow::FileWriter> file_;
  ParquetModule::WriterOptions options_;
  arrow::RecordBatchVector round_;
  std::size_t bytes_in_round_ = 0;
  std::size_t bytes_in_group_ = 0;
  std::future<void> encoding_;
};

/// Batches, with the file that they come from.
class Reader final : public arrow::RecordBatchReader {
 public:
  Reader(std::uint64_t size, ParquetModule::ReadAt read_at) {
    parquet::ReaderProperties file_properties;
    file_properties.enable_buffered_stream();
    file_properties.set_buffer_size(256 << 10);
    file_properties.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties properties;
    properties.set_pre_buffer(false);
    properties.set_batch_size(8192);
    // In nanoseconds, the years before 1677 and after 2262 would wrap around.
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);

    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(std::make_shared<CallbackInput>(size, std::move(read_at)), file_properties));
    file_ = checked(builder.properties(properties)->Build());
    batches_ = checked(file_->GetRecordBatchReader());
  }

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return batches_->schema(); }
  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override { return batches_->ReadNext(batch); }

 private:
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

std::unique_ptr<ParquetWriter> open_writer(ArrowOwner<ArrowSchema> schema, const ParquetModule::WriterOptions& options,
                                           ParquetModule::Write write) {
  return std::make_unique<Writer>(std::move(schema), options, std::move(write));
}

ArrowOwner<ArrowArrayStream> open_reader(std::uint64_t size, ParquetModule::ReadAt read_at) {
  ArrowOwner<ArrowArrayStream> stream;
  check(arrow::ExportRecordBatchReader(std::make_shared<Reader>(size, std::move(read_at)), stream.get()));
  return stream;
}

}  // namespace

const ParquetModule* xmlmap_parquet_module() {
  static constexpr ParquetModule functions{open_writer, open_reader};
  return &functions;
}

}  // namespace xmlmap

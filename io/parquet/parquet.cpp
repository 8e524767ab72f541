#include "io/parquet/parquet.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "io/files/names.hpp"
#include "io/files/stored_file.hpp"
#include "io/parquet/module.hpp"

namespace xmlmap {
namespace {

const ParquetModule& load_parquet_module() {
  void* const library = ::dlopen("libxmlmap_parquet.so", RTLD_LAZY);
  void* const entry = library == nullptr ? nullptr : ::dlsym(library, "xmlmap_parquet_module");
  if (entry == nullptr) {
    throw Error(ErrorCode::usage, {}, fmt::format("this xmlmap has no Parquet module ({})", ::dlerror()),
                "build it where CMake finds Apache Arrow: micromamba create -f environment.yml, then pip install . "
                "in that environment");
  }
  return *reinterpret_cast<decltype(&xmlmap_parquet_module)>(entry)();
}

const ParquetModule& parquet_module() {
  static const ParquetModule& functions = load_parquet_module();
  return functions;
}

class ParquetFiles final : public ArrowReceiver {
 public:
  ParquetFiles(std::vector<std::unique_ptr<ByteSink>> streams, bool uses_threads)
      : module_(parquet_module()),
        uses_threads_(uses_threads),
        streams_(std::move(streams)),
        writers_(streams_.size()) {}

  void begin(std::size_t table, const std::string& name, ArrowOwner<ArrowSchema> schema) override {
    if (schema->n_children == 0) {
      throw Error(ErrorCode::usage, {}, fmt::format("the table {} has no columns, which Parquet cannot hold", name),
                  "give it a column, or `output: false`");
    }
    const std::size_t group_bytes = (std::size_t{128} << 20) / std::max<std::size_t>(streams_.size(), 4);
    writers_[table] =
        module_.open_writer(std::move(schema), {group_bytes, uses_threads_},
                            [&stream = *streams_[table]](std::string_view bytes) { stream.write(bytes); });
  }

  void take(std::size_t table, ArrowOwner<ArrowArray> batch) override { writers_[table]->write(std::move(batch)); }

  void finish() override {
    for (const auto& writer : writers_) writer->finish();
    for (const auto& stream : streams_) stream->finish();
  }

 private:
  const ParquetModule& module_;
  bool uses_threads_;
  std::vector<std::unique_ptr<ByteSink>> streams_;
  std::vector<std::unique_ptr<ParquetWriter>> writers_;
};

std::shared_ptr<const SeekableFile> seekable(const std::string& path, ByteSource& content,
                                             const InputOptions& options) {
  if (path != "-" && without_compression(path) == path && std::filesystem::is_regular_file(path)) {
    return std::make_shared<SeekableFile>(StoredFile(path, options.progress));
  }
  return std::make_shared<SeekableFile>(content, input_name(path), options.temp_dir);
}

}  // namespace

std::unique_ptr<TableSink> parquet_sink(std::vector<TableLayout> layouts,
                                        std::vector<std::unique_ptr<ByteSink>> streams,
                                        const Destination& destination) {
  return arrow_sink(std::move(layouts), std::make_unique<ParquetFiles>(std::move(streams), destination.threads > 1),
                    {.temp_dir = destination.temp_dir, .cancel = destination.cancel});
}

ArrowOwner<ArrowArrayStream> open_parquet(const std::string& path, std::unique_ptr<ByteSource> content,
                                          const InputOptions& options) {
  const ParquetModule& functions = parquet_module();
  const std::shared_ptr<const SeekableFile> file = seekable(path, *content, options);
  const auto read_at = [file](std::uint64_t offset, std::span<char> room) {
    for (std::size_t done = 0; done < room.size();) done += file->read(offset + done, room.subspan(done));
  };
  try {
    return functions.open_reader(file->size(), read_at);
  } catch (const std::runtime_error& error) {
    throw Error(ErrorCode::malformed, {input_name(path)}, fmt::format("cannot read as Parquet: {}", error.what()));
  }
}

}  // namespace xmlmap

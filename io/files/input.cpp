#include "io/files/input.hpp"

#include "io/files/names.hpp"
#include "io/files/packed/unpack.hpp"

namespace xmlmap {

std::string input_name(const std::string& path) { return path == "-" ? "<stdin>" : as_utf8_name(path); }

std::unique_ptr<ByteSource> open_input(const std::string& path, const InputOptions& options) {
  auto file = std::make_unique<StoredFile>(path, options.progress, options.cancel);
  if (options.progress != nullptr) options.progress->total += file->size().value_or(0);
  return unpack(std::move(file), options);
}

std::string read_whole(const std::string& path) {
  constexpr std::size_t piece_bytes = 64 << 10;
  const std::unique_ptr<ByteSource> source = open_input(path);
  ByteBuffer bytes;
  while (source->read_more(bytes, piece_bytes)) {
  }
  return std::string(bytes.view());
}

}  // namespace xmlmap

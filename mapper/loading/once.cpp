#include "mapper/loading/once.hpp"

#include "io/tables/open.hpp"

namespace xmlmap::loading {
namespace {

/// Files as they are, whatever they hold.
class WholeFiles final : public DocumentSource {
 public:
  WholeFiles(std::span<const std::string> paths, InputOptions options) : paths_(paths), options_(std::move(options)) {}

  std::optional<Document> next() override {
    if (paths_.empty()) return std::nullopt;
    const std::string& path = paths_.front();
    paths_ = paths_.subspan(1);
    if (path == "-" || is_pipe_or_device(path) || medium_of(path, false) == Medium::database) {
      throw Error(ErrorCode::usage, {}, "--once with `embedded` needs files, which it knows again by their content",
                  "save the rows to a file, or give the loop a $key and use --on-conflict keep");
    }
    const std::optional<FileStatus> file = status_of(path);
    return Document{.name = input_name(path), .file_size = file ? file->size : 0, .open = [path, options = options_] {
                      return open_input(path, options);
                    }};
  }

 private:
  std::span<const std::string> paths_;
  InputOptions options_;
};

Summary flatten_embedded_once(const Mapping& mapping, std::span<const std::string> inputs, FlattenTarget target,
                              const FlattenOptions& options) {
  WholeFiles files(inputs, {.limits = options.limits, .cancel = options.cancel()});
  NewDocuments new_files(files, ledger_of(target.ledger, mapping), options);
  std::vector<std::string> paths;
  auto input = inputs.begin();
  while (const std::optional<Document> file = new_files.next()) {
    while (input_name(*input) != file->name) ++input;
    paths.push_back(*input++);
  }
  target.ledger.clear();
  target.complete_inputs = [&](std::vector<InputTally>& read) { new_files.complete(read, true); };
  return flatten(mapping, paths, target, options);
}

}  // namespace

Ledger ledger_of(const std::string& location, const Mapping& mapping) {
  Ledger ledger{.location = location};
  for (const Table& table : mapping.tables) ledger.tables.push_back(table.name);
  return ledger;
}

Summary flatten_new(const Mapping& mapping, NewDocuments& documents, FlattenTarget target,
                    const FlattenOptions& options) {
  target.ledger.clear();
  target.complete_inputs = [&](std::vector<InputTally>& read) { documents.complete(read, false); };
  return flatten(mapping, documents.rewound(), target, options);
}

Summary flatten_once(const Mapping& mapping, DocumentSource& documents, const FlattenTarget& target,
                     const FlattenOptions& options) {
  NewDocuments new_documents(documents, ledger_of(target.ledger, mapping), options);
  return flatten_new(mapping, new_documents, target, options);
}

Summary flatten_once(const Mapping& mapping, std::span<const std::string> inputs, const FlattenTarget& target,
                     const FlattenOptions& options) {
  if (mapping.embedded) return flatten_embedded_once(mapping, inputs, target, options);
  InputOptions input = options.input_options(options.strict);
  input.allows_none = true;
  return flatten_once(mapping, *open_documents(inputs, input), target, options);
}

}  // namespace xmlmap::loading

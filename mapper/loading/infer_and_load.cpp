#include "mapper/infer_and_load.hpp"

#include <algorithm>

#include "mapper/inference/choose_mapping.hpp"
#include "mapper/loading/cover.hpp"
#include "mapper/loading/database_target.hpp"
#include "mapper/loading/once.hpp"
#include "mapper/loading/value_moves.hpp"

namespace xmlmap {
namespace loading {
namespace {

/// The inputs of a load, which it reads several times.
class Inputs {
 public:
  Inputs(std::span<const DocumentInput> inputs, const Ledger& ledger, const FlattenOptions& options)
      : inputs_(inputs), options_(options.input_options(options.strict)) {
    options_.allows_none = !ledger.location.empty();
    const auto is_stream = [](const DocumentInput& input) {
      return input.stream || input.name == "-" || is_pipe_or_device(input.name);
    };
    if (!ledger.location.empty() || std::ranges::any_of(inputs, is_stream)) {
      kept_.emplace(*open_documents(inputs, options_), ledger, options);
    }
  }

  DocumentSource& from_start() {
    if (kept_) return kept_->rewound();
    if (options_.progress != nullptr) options_.progress->done = options_.progress->total = 0;
    return *(opened_ = open_documents(inputs_, options_));
  }
  [[nodiscard]] bool are_all_known() const { return kept_ && kept_->empty(); }

  Summary flatten_to(const FlattenTarget& target, const Mapping& mapping, const FlattenOptions& options) {
    return kept_ ? flatten_new(mapping, *kept_, target, options) : flatten(mapping, from_start(), target, options);
  }

 private:
  std::span<const DocumentInput> inputs_;
  InputOptions options_;
  std::optional<NewDocuments> kept_;
  std::unique_ptr<DocumentSource> opened_;
};

/// With no mapping and no document, there is nothing to make.
Summary load_nothing(const RunOptions& options) {
  Summary summary;
  if (options.around_publishing) options.around_publishing(summary, [] {});
  return summary;
}

Summary load_by(const std::optional<StoredMapping>& stored, Inputs& inputs, Destination destination,
                const FlattenOptions& options, const InferOptions& inferring, MappingOverrides overrides) {
  if (!stored && inputs.are_all_known()) return load_nothing(options);
  const inference::Rereadable from_start = [&]() -> DocumentSource& { return inputs.from_start(); };
  LoadRules rules;
  CoveringMapping chosen;
  if (inputs.are_all_known()) {
    chosen.yaml = stored.value().yaml;
  } else if (stored && inferring.rows.empty()) {
    chosen = cover(*stored, overrides, from_start, inferring);
  } else {
    chosen.yaml = choose_mapping(destination.location, from_start, inferring, overrides, rules.notes).yaml;
  }
  const Mapping mapping = parse_mapping(chosen.yaml, stored ? stored->name : "mapping.yaml", overrides);
  destination.mapping = chosen.yaml;
  if (stored && !chosen.gap.empty()) {
    if (destination.existing != Destination::Existing::append || !options.tables.empty()) {
      throw Error(ErrorCode::data, {stored->name},
                  "the mapping that is there already does not cover this input: " + chosen.gap,
                  "extend it by a load of all tables with --append --evolve, or name the mapping to use with -m");
    }
    destination.earlier_mapping = stored->yaml;
    rules.moves = find_value_moves(parse_mapping(stored->yaml, stored->name, overrides), mapping);
    rules.gap = chosen.gap;
  }
  destination.rules = std::make_shared<LoadRules>(std::move(rules));
  return inputs.flatten_to(target_at(std::move(destination), mapping, options), mapping, options);
}

}  // namespace
}  // namespace loading

Summary infer_and_load(std::span<const DocumentInput> inputs, const Destination& destination,
                       const FlattenOptions& options, InferOptions inference, MappingOverrides overrides) {
  loading::check_load_options(destination, options);
  static_cast<RunOptions&>(inference) = options;
  inference.quotes_samples = false;
  inference.expects_more_files = destination.once;
  inference.schema_files = overrides.schema_files;
  overrides.limits = options.limits;

  std::optional<StoredMapping> stored = mapping_at_destination(destination.location);
  loading::Ledger ledger{.location = destination.once ? destination.location : ""};
  if (stored) {
    ledger = loading::ledger_of(ledger.location, parse_mapping(stored->yaml, stored->name, overrides));
  }
  loading::Inputs documents(inputs, ledger, options);
  while (true) {
    try {
      return loading::load_by(stored, documents, destination, options, inference, overrides);
    } catch (const Error& error) {
      // Another load may have stored or extended the mapping meanwhile. This one then starts again from that.
      if (error.code() != ErrorCode::data || destination.existing != Destination::Existing::append) throw;
      std::optional<StoredMapping> now = mapping_at_destination(destination.location);
      if (!now || (stored && now->yaml == stored->yaml)) throw;
      stored = std::move(now);
    }
  }
}

}  // namespace xmlmap

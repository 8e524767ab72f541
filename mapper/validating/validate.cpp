#include "mapper/validate.hpp"

#include "mapper/flattening/read/embedded_feed.hpp"
#include "mapper/validating/feed_checks.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap {
namespace validating {
namespace {

const char* rule_of(Fault::Kind kind) {
  switch (kind) {
    case Fault::Kind::value:
      return "value";
    case Fault::Kind::missing:
      return "missing";
    case Fault::Kind::unexpected:
      return "unexpected";
    case Fault::Kind::repeated:
      return "repeated";
    case Fault::Kind::dangling:
      break;
  }
  return "dangling";
}

std::string with_cure(const std::string& cause, const std::string& cure) {
  return cure.empty() ? cause : cause + "; " + cure;
}

class ValidateRun {
 public:
  explicit ValidateRun(const ValidateOptions& options) : options_(options), xml_{.limits = options.limits} {
    const std::shared_ptr<const Schema> schema = !options.schema_files.empty()
                                                     ? Schema::load(options.schema_files, options.limits)
                                                 : options.mapping != nullptr ? options.mapping->schema
                                                                              : nullptr;
    if (!schema) {
      throw Error(ErrorCode::usage, {}, "validate needs a schema",
                  "name one with --schema, or with schema: in a mapping");
    }
    if (schema->is_dtd()) xml_.dtd = dtd_from(*schema->parsed_dtd);
    check_ = schema_check(schema);
  }

  ValidateSummary read(DocumentSource& documents, const FindingReport& report) const {
    return read(*flattening::document_feed(documents, xml_, true), report);
  }

  ValidateSummary read(flattening::Feed& feed, const FindingReport& report) const {
    ValidateSummary summary;
    std::uint64_t last_invalid = 0;
    const auto take = [&](const Verdict& verdict) {
      if (std::exchange(last_invalid, verdict.document) != verdict.document) ++summary.invalid;
      summary.findings += verdict.faults.size() + (verdict.failure ? 1 : 0);
      for (const Fault& fault : verdict.faults) {
        report({.source = verdict.source,
                .line = fault.line,
                .path = fault.full_path(),
                .rule = rule_of(fault.kind),
                .message = fault.full_path() + ": " + with_cure(fault.cause, fault.cure)});
      }
      if (const std::optional<Error>& failure = verdict.failure) {
        report({.source = verdict.source,
                .line = failure->place().line,
                .rule = failure->code() == ErrorCode::limit ? "limit" : "malformed",
                .message = with_cure(failure->cause(), failure->hint())});
      }
      return true;
    };
    summary.documents = check_feed(feed, xml_, *check_, CheckOptions::of(options_), Pipeline(options_), take);
    summary.notes = feed.notes();
    return summary;
  }

 private:
  const ValidateOptions& options_;
  XmlOptions xml_;
  std::unique_ptr<Check> check_;
};

}  // namespace
}  // namespace validating

ValidateSummary validate(std::span<const std::string> inputs, const FindingReport& report,
                         const ValidateOptions& options) {
  const validating::ValidateRun run(options);
  if (options.mapping != nullptr && options.mapping->embedded) {
    FlattenOptions reading{options};
    reading.query = options.query;
    return run.read(*flattening::embedded_feed(*options.mapping, inputs, reading), report);
  }
  if (!options.query.empty()) {
    throw Error(ErrorCode::usage, {}, "--query needs a mapping for documents in a column",
                "give one that has embedded: {column: NAME}");
  }
  return run.read(*open_documents(inputs, options.input_options()), report);
}

ValidateSummary validate(DocumentSource& documents, const FindingReport& report, const ValidateOptions& options) {
  return validating::ValidateRun(options).read(documents, report);
}

}  // namespace xmlmap

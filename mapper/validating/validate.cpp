#include "mapper/validate.hpp"

#include "mapper/flattening/read/embedded_feed.hpp"
#include "mapper/validating/feed_checks.hpp"
#include "mapper/validating/schematron/svrl.hpp"
#include "mapper/validating/whole_documents.hpp"
#include "model/schema/schema.hpp"

namespace xmlmap {
namespace validating {
namespace {

Finding finding_of(const Error& failure, const std::string& source) {
  return {.source = source,
          .line = failure.place().line,
          .rule = failure.code() == ErrorCode::limit ? "limit" : "malformed",
          .message = failure.cause() + (failure.hint().empty() ? "" : "; " + failure.hint())};
}

RuleFiles rules_of(const ValidateOptions& options) {
  RuleFiles rules{.files = options.rule_files};
  if (rules.files.empty() && options.mapping != nullptr) rules = options.mapping->rules;
  if (!options.phase.empty()) rules.phase = options.phase;
  return rules;
}

class ValidateRun {
 public:
  explicit ValidateRun(const ValidateOptions& options)
      : options_(options), rules_(rules_of(options)), xml_{.limits = options.limits} {
    const std::shared_ptr<const Schema> schema = !options.schema_files.empty()
                                                     ? Schema::load(options.schema_files, options.limits)
                                                 : options.mapping != nullptr ? options.mapping->schema
                                                                              : nullptr;
    if (schema && schema->is_dtd()) xml_.dtd = dtd_from(*schema->parsed_dtd);
    check_ = make_check(schema, rules_, options.limits);
    if (!check_) {
      throw Error(ErrorCode::usage, {}, "validate needs a schema or rules",
                  "name them with --schema or --rules, or with schema: or rules: in a mapping");
    }
  }

  ValidateSummary read(DocumentSource& documents, const FindingReport& report) const {
    return read(rules_.files.empty() ? *flattening::document_feed(documents, xml_, true) : *whole_documents(documents),
                report);
  }

  ValidateSummary read(flattening::Feed& feed, const FindingReport& report) const {
    ValidateSummary summary;
    std::uint64_t last_invalid = 0;
    const auto take = [&](const Verdict& verdict) {
      const auto pass_on = [&](const Finding& finding) {
        const bool is_error = finding.level == Finding::Level::error;
        if (is_error && std::exchange(last_invalid, verdict.document) != verdict.document) ++summary.invalid;
        ++summary.findings;
        report(finding);
        if (options_.write_svrl && !finding.is_of_rules) options_.write_svrl(schematron::svrl_of(finding));
      };
      for (const Fault& fault : verdict.faults) pass_on(fault.finding(verdict.source));
      if (verdict.failure) pass_on(finding_of(*verdict.failure, verdict.source));
      if (options_.write_svrl) options_.write_svrl(verdict.svrl);
      return true;
    };
    CheckOptions checking = CheckOptions::of(options_);
    checking.writes_svrl = options_.write_svrl != nullptr;
    if (options_.write_svrl) options_.write_svrl(check_->svrl_head());
    summary.documents = check_feed(feed, xml_, *check_, checking, Pipeline(options_), take);
    if (options_.write_svrl) options_.write_svrl(schematron::svrl_tail);
    summary.notes = feed.notes();
    return summary;
  }

 private:
  const ValidateOptions& options_;
  RuleFiles rules_;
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

#include "mapper/building/append/append.hpp"

#include "io/files/output.hpp"
#include "io/files/packed/unpack.hpp"
#include "io/tables/open.hpp"
#include "io/xml_writer/encoded_sink.hpp"
#include "mapper/building/append/append_lock.hpp"
#include "mapper/building/append/edited_document.hpp"
#include "mapper/building/append/splicer.hpp"
#include "mapper/building/append/survey/document_survey.hpp"
#include "mapper/building/validate/validation.hpp"
#include "mapper/building/write/documents.hpp"
#include "mapper/building/write/file_names.hpp"

namespace xmlmap::building {
namespace {

/// One pass through the existing document.
struct DocumentPass {
  DocumentPass(const Plan& plan, const std::string& path)
      : options(reading_options(plan)),
        input(options),
        prolog(input.open(open_input(path, plan.options.input_options()), path)) {}

  bool next(Piece& piece) {
    if (is_through) return false;
    input.next(piece, options.piece_bytes);
    is_through = piece.is_last;
    return true;
  }

  XmlOptions options;
  XmlInput input;
  Prolog prolog;
  bool is_through = false;
};

/// How the document is compressed. An archive is refused, since rewriting it would lose its other members and names.
Packing compression_of(const Plan& plan, const std::string& path) {
  const Contents contents = open_contents(std::make_unique<StoredFile>(path, nullptr), plan.options.input_options());
  if (contents.archive) {
    throw Error(ErrorCode::usage, {path}, "--append cannot add to a document inside an archive",
                "unpack the document, and append to that");
  }
  if (contents.envelope != Envelope::none) {
    throw Error(ErrorCode::usage, {path}, "--append cannot add to a signed file or a PDF",
                "take the document out, and append to that");
  }
  return contents.compression;
}

class Appender {
 public:
  Appender(Job& job, std::string path, const FileStatus& status)
      : job_(job),
        plan_(job.plan),
        path_(std::move(path)),
        outline_(job.plan, job.routes),
        status_(status),
        compression_(compression_of(plan_, path_)) {}

  void survey(const NewRows& rows, Linker& linker) {
    DocumentPass pass(plan_, path_);
    DocumentSurvey survey(job_, outline_, rows, linker, styles_, pass.prolog);
    std::vector<Piece> pieces(job_.pipeline.slots());
    const auto scan = [&](std::size_t slot, std::size_t) { survey.read(pieces[slot]); };
    job_.pipeline.run([&](std::size_t slot) { return pass.next(pieces[slot]); },
                      {{Pipeline::Order::any, [&](std::size_t slot, std::size_t) { pieces[slot].prepare(); }},
                       {Pipeline::Order::as_taken, scan}});
  }

  Summary rewrite() {
    validate(job_, {.open = [this] { return traced_result(); }, .name = path_});
    if (!edits_) make_edits(false);
    OutputFiles files(plan_.options.temp_dir, plan_.options.cancel());
    if (!edits_->empty()) {
      write(files.create(path_, compression_));
      files.replace_only(path_, status_);
    }
    if (status_of(path_) != status_) {
      throw Error(ErrorCode::io, {path_}, "another program changed it during the append", "run the append again");
    }
    return job_.publish([&] { files.publish(OutputFiles::Sync::to_disk); });
  }

 private:
  void make_edits(bool traces) {
    edits_.emplace(job_.workspace);
    const auto make_splicer = [&]() -> Job::Renderer {
      return [splicer = std::make_shared<Splicer>(plan_, outline_, styles_, traces)](
                 const Chunk& chunk, XmlChunk& written) { splicer->splice(chunk, written); };
    };
    job_.render(make_splicer, [&](const XmlChunk& written) { edits_->add(written); });
  }

  XmlChunkSource traced_result() {
    struct State {
      DocumentPass pass;
      EditedDocument document;
      Piece piece;
      bool piece_has_more = false;
      bool has_started = false;
      State(const Plan& plan, const std::string& path, Edits& edits) : pass(plan, path), document(edits) {}
    };
    make_edits(true);
    return [state = std::make_shared<State>(plan_, path_, *edits_)](XmlChunk& written) {
      if (!state->piece_has_more && !state->pass.next(state->piece)) return false;
      state->piece_has_more = state->document.next(state->piece, written);
      written.starts.resize(std::exchange(state->has_started, true) ? 0 : 1);
      // The text is UTF-8 here, so the declaration must not say otherwise.
      if (!written.starts.empty()) std::fill_n(written.storage.data(), state->pass.prolog.declaration_end, ' ');
      return true;
    };
  }

  void write(std::unique_ptr<ByteSink> file) {
    DocumentPass pass(plan_, path_);
    file->write(pass.prolog.storage.byte_order_mark);
    const std::unique_ptr<ByteSink> sink = encode_xml(std::move(file), pass.prolog.storage.encoding, path_);
    EditedDocument document(*edits_);
    std::vector<Piece> pieces(job_.pipeline.slots());
    std::vector<XmlChunk> edited(job_.pipeline.slots());
    const auto write_edited = [&](std::size_t slot, std::size_t) {
      for (bool has_more = true; has_more;) {
        has_more = document.next(pieces[slot], edited[slot]);
        sink->write(edited[slot].xml);
      }
    };
    job_.pipeline.run([&](std::size_t slot) { return pass.next(pieces[slot]); },
                      {{Pipeline::Order::as_taken, write_edited}});
    sink->finish();
  }

  Job& job_;
  const Plan& plan_;
  std::string path_;
  const OutlinePlan outline_;
  const FileStatus status_;
  const Packing compression_;
  Styles styles_;
  std::optional<Edits> edits_;
};

void check_appendable(const Plan& plan, const std::string& path) {
  const std::optional<FileStatus> status = status_of(path);
  const bool is_special = status && !status->is_regular;
  if (is_standard_stream(path) || is_special || FileNames::is_pattern(path) || plan.options.split) {
    throw Error(ErrorCode::usage, {}, "--append needs one file to append to", "name it with -o FILE");
  }
  if (!status && packing_by_name(path) == Packing::zip) {
    throw Error(ErrorCode::usage, {path}, "--append cannot add to a document inside an archive", "name it *.xml.gz");
  }
  if (plan.mapping.embedded)
    throw Error(ErrorCode::usage, {}, "--append cannot add to `embedded` documents", "build them anew");
}

/// The rows of the document can be joined and summarized only as far as it holds their columns, and nothing renews
/// what its rows have taken from a join.
void check_joins_and_summaries(const Plan& plan) {
  const auto needs_any = [&](const std::vector<FieldId>& fields, Needs needs) {
    return std::ranges::any_of(fields, [&](FieldId id) { return has_any(plan.mapping.fields[id].needs, needs); });
  };
  for (const TableJoin& joining : plan.programs.table_joins()) {
    const Join::Rows& rows = *joining.join->rows;
    const bool is_summary = plan.mapping.summary_of(rows.loop, Direction::build) != nullptr;
    const auto comes_from_groups = [&](const Computation& computation) {
      return has_any(computation.needs, Needs::totals | Needs::numbers) &&
             std::ranges::count(rows.columns, plan.mapping.origin_of(computation.field)) > 0;
    };
    if (is_summary || needs_any(rows.keys, Needs::input) || needs_any(rows.columns, Needs::input) ||
        std::ranges::any_of(plan.mapping.tables[*plan.mapping.scopes[rows.loop].table].build.compute,
                            comes_from_groups)) {
      throw Error(ErrorCode::usage, joining.join->place,
                  "--append cannot keep up to date a join of totals, or of columns that the document does not hold",
                  "build the document anew");
    }
  }
  for (const SummaryPlan& summary : plan.groups->summaries) {
    std::vector<FieldId> fields;
    for (const Aggregate* aggregate : summary.aggregates) fields.push_back(aggregate->result);
    for (const Summarize::Source& source : summary.summarize->sources)
      std::ranges::copy(source.keys, std::back_inserter(fields));
    if (plan.scope_levels[summary.scope] != nullptr || !needs_any(fields, Needs::input)) continue;
    throw Error(ErrorCode::usage, summary.summarize->place,
                "--append cannot summarize columns that the document does not hold", "build the document anew");
  }
}

}  // namespace

Summary append(Job& job, const BuildOutput& output) {
  check_appendable(job.plan, output.location);
  check_joins_and_summaries(job.plan);
  job.overwrites.check({output.location});
  auto rows = std::make_unique<NewRows>(job);
  std::optional<AppendLock> lock;
  if (!is_in_store(output.location)) lock.emplace(output.location, job.plan);
  std::optional<Appender> appender;
  const std::optional<FileStatus> status = status_of(output.location);
  if (status && status->size > 0) appender.emplace(job, output.location, *status);
  {
    Linker linker(job.plan, job.routes, job.workspace, job.bad_rows, *job.records);
    if (appender) appender->survey(*rows, linker);
    rows->link(linker);
  }
  rows.reset();
  job.settle();
  return appender ? appender->rewrite() : write_documents(job, open_document_sink(job, output), output);
}

}  // namespace xmlmap::building

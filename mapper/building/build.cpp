#include "mapper/build.hpp"

#include <map>

#include "mapper/building/append/append.hpp"
#include "mapper/building/link/merger.hpp"
#include "mapper/building/link/row_packer.hpp"
#include "mapper/building/settle/settle.hpp"
#include "mapper/building/streaming.hpp"
#include "mapper/building/write/documents.hpp"
#include "model/support/strings.hpp"

namespace xmlmap::building {
namespace {

void read_rows(Job& job) {
  bool needs_settling = always_settles(job.plan);
  {
    Linker linker(job.plan, job.routes, job.workspace, job.bad_rows, *job.records);
    for (std::size_t input = 0; input < job.inputs.size(); ++input) {
      linker.begin_input(job.routes.feeds(input));
      job.pack(input, [&](std::string_view rows) { return linker.link(rows); });
      linker.end_input();
    }
    needs_settling |= linker.has_doubtful_records();
  }
  if (needs_settling) job.settle();
}

Summary run(const Plan& plan, std::vector<Input> inputs, const BuildOutput& output) {
  Job job(plan, std::move(inputs));
  if (plan.options.append) return append(job, output);
  std::unique_ptr<DocumentSink> sink = output.open ? output.open(job) : open_document_sink(job, output);
  read_rows(job);
  return write_documents(job, std::move(sink), output);
}

}  // namespace
}  // namespace xmlmap::building

namespace xmlmap {

void BuildOptions::split_by(std::string_view argument) {
  const std::size_t number_at = argument.find('=') + 1;
  split = whole_number<std::uint64_t>(argument.substr(number_at));
  if (split.value_or(0) == 0 || number_at == 1) {
    throw Error(ErrorCode::usage, {},
                "--split needs N or TABLE=N, with a number from 1 up; found " + in_quotes(argument));
  }
  split_table = number_at == 0 ? "" : argument.substr(0, number_at - 1);
}

Summary build(const Mapping& mapping, std::span<const std::string> inputs, const BuildOutput& output,
              const BuildOptions& options) {
  using namespace building;
  std::map<std::string, std::optional<FileStatus>> first_opened;
  {
    const Plan plan(mapping, options);
    std::vector<Input> opened = open_inputs(plan, inputs);
    if (!Merger::suits(plan, opened) || RowPacker::needs_parts(plan) || !can_start_again(plan, inputs, output))
      return run(plan, std::move(opened), output);
    for (const Input& input : opened) first_opened[input.location] = input.file;
    Job job(plan, std::move(opened));
    if (std::optional<Summary> summary = stream_documents(job, output)) return *summary;
  }
  if (options.control != nullptr) options.control->progress.done = options.control->progress.total = 0;
  const Plan plan(mapping, options);
  std::vector<Input> reopened = open_inputs(plan, inputs);
  for (const Input& input : reopened) {
    // A database gives a consistent snapshot whenever it is opened.
    if (input.medium != Medium::database && input.file != first_opened[input.location])
      throw changed_while_read(input.location);
  }
  return run(plan, std::move(reopened), output);
}

Summary build(const Mapping& mapping, const BuildSource& source, const BuildOutput& output,
              const BuildOptions& options) {
  using namespace building;
  {
    const Plan plan(mapping, options);
    std::vector<Input> opened = open_inputs(plan, source);
    if (!source.opens_again || !Merger::suits(plan, opened) || !can_start_again(plan, {}, output)) {
      return run(plan, std::move(opened), output);
    }
    Job job(plan, std::move(opened));
    if (std::optional<Summary> summary = stream_documents(job, output)) return *summary;
  }
  const Plan plan(mapping, options);
  return run(plan, open_inputs(plan, source), output);
}

}  // namespace xmlmap

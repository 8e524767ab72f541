#include "importer/talend/subjobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "importer/talend/settings.hpp"
#include "importer/talend/translation.hpp"
#include "model/error.hpp"

namespace xmlmap::importing {
namespace {

void copy_file(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"ENABLE_COPY_DIRECTORY"});
  const ShellWord source = translation.file();
  const ShellWord name =
      component.is_on("RENAME") ? translation.file("DESTINATION_RENAME") : ShellWord::result_of("last_part", source);
  const ShellWord target = translation.file("DESTINATION") + ShellWord::literal("/") + name;
  Script& script = translation.script;
  if (!component.is_on("FAILON", true)) translation.note("a file that cannot be copied ends the run.");
  const std::string keeps = component.is_on("REPLACE_FILE", true) ? "" : fmt::format("[ -e {} ] || ", target.code());
  script.add_command(fmt::format("{}[ {} -ef {} ] || copy_file", keeps, source.code(), target.code()),
                     {source, target});
  if (component.is_on("REMOVE_FILE"))
    script.add_command(fmt::format("[ {} -ef {} ] || rm --", source.code(), target.code()), {source});
}

void delete_file(const Translation& translation) {
  const Component& component = translation.component;
  const std::string option = component.is_on("FOLDER_FILE") ? "PATH"
                             : component.is_on("FOLDER")    ? "DIRECTORY"
                                                            : "FILENAME";
  const std::string flags = std::string(option == "FILENAME" ? "" : " -r") + (component.is_on("FAILON") ? "" : " -f");
  // An unset variable would turn FOLDER + "/old" into a path from the root.
  const ShellWord path = translation.file(option);
  for (const auto& [name, by_default] : translation.state.job.variables) {
    if (!has_word(path.code(), parameter_of(name))) continue;
    translation.script.add_command(
        fmt::format(": \"${{{}:?must not be empty in a path to delete}}\"", parameter_of(name)));
  }
  translation.script.add_command("rm" + flags + " --", {path});
}

void mark_order(const Translation& /*translation*/) {}

void translate_component(const Translation& translation) {
  static const std::map<std::string, void (*)(const Translation&)> translators = {
      {"tFileInputXML", read_xml_file},
      {"tExtractXMLField", extract_xml_field},
      {"tFileInputMSXML", read_multi_xml},
      {"tFileInputDelimited", read_delimited},
      {"tFixedFlowInput", read_fixed_flow},
      {"tFileInputMSDelimited", read_multi_delimited},
      {"tFileInputMSPositional", read_multi_positional},
      {"tMap", map_rows},
      {"tXMLMap", map_rows},
      {"tAdvancedFileOutputXML", write_advanced_xml},
      {"tFileOutputMSXML", write_multi_xml},
      {"tWriteXMLField", write_xml_field},
      {"tFileOutputXML", write_simple_xml},
      {"tFileOutputDelimited", write_delimited},
      {"tFileOutputMSDelimited", write_multi_delimited},
      {"tLogRow", log_rows},
      {"tFileCopy", copy_file},
      {"tFileDelete", delete_file},
      {"tPrejob", mark_order},
      {"tPostjob", mark_order},
  };
  const auto found = translators.find(translation.component.type);
  if (found == translators.end()) throw Untranslatable(translation.component.type + " has no counterpart");
  found->second(translation);
  report_unfollowed_options(translation);
  for (const Connection* output : translation.outputs()) {
    if (!translation.state.flows.contains(output))
      throw Untranslatable(fmt::format("its output {} has no counterpart", output->label));
  }
}

/// Takes the place of rows that were not translated, so that the components after them can be.
Rows stand_in_rows(const Translation& translation, const Connection& output) {
  const Component& component = translation.component;
  const FlowSchema* schema = component.schema(output.schema);
  Names names;
  TextTable table;
  std::vector<FlowColumn> columns;
  for (const Column& column : schema ? schema->columns : std::vector<Column>()) {
    table.fields.push_back({names.fresh(column.name)});
    columns.push_back({column, {table.fields.back().name}});
    try {
      columns.back().value = converted(columns.back().value, column.kind());
    } catch (const Untranslatable& fault) {
      translation.script.refuse(component.name + ": " + fault.what());
    }
  }
  const InputFile file(ShellWord::literal(identifier(output.label) + ".csv"));
  Rows rows = rows_of(output.label, {output.label, file, table, names});
  rows.columns = std::move(columns);
  return rows;
}

class SubjobWalker {
 public:
  SubjobWalker(const Job& job, const std::filesystem::path& file)
      : job_(job), state_{job, Script(file, job.variables)} {
    for (const Component& component : job.components) join_subjob(component.name, component.name);
  }

  Import translate() {
    Script& script = state_.script;
    for (const std::string& note : job_.notes) script.note(note);
    script.begin_step("The job's settings");
    if (job_.loads_context) script.refuse("the job's settings: implicit context loading has no counterpart");
    const auto rank = [](const Component& component) {
      return component.type == "tPrejob" ? 0 : component.type == "tPostjob" ? 2 : 1;
    };
    for (const int wanted : {0, 1, 2}) {
      for (const Component& component : job_.components) {
        if (rank(component) == wanted && triggers_of(subjob_[component.name]).empty())
          run_from(subjob_[component.name]);
      }
    }
    for (const Component& component : job_.components) {
      if (started_.contains(subjob_[component.name])) continue;
      script.begin_step(component.name);
      script.refuse(component.name + ": its triggers form a circle");
    }
    return script.finish();
  }

 private:
  /// A subjob is called after its first component.
  void join_subjob(const std::string& component, const std::string& subjob) {
    if (!subjob_.emplace(component, subjob).second) return;
    for (const Connection& link : job_.connections) {
      if (link.kind != Connection::Kind::rows || (link.source != component && link.target != component)) continue;
      join_subjob(link.source == component ? link.target : link.source, subjob);
    }
  }

  [[nodiscard]] std::vector<const Connection*> triggers_of(const std::string& subjob) const {
    std::vector<const Connection*> triggers;
    for (const Connection& link : job_.connections) {
      if (link.kind != Connection::Kind::rows && subjob_.at(link.target) == subjob) triggers.push_back(&link);
    }
    return triggers;
  }

  void run_from(const std::string& subjob) {
    if (!started_.insert(subjob).second) return;
    translate_subjob(subjob);
    for (const bool after_subjob : {false, true}) {
      for (const Connection& link : job_.connections) {
        const bool is_due = link.kind != Connection::Kind::rows && link.connector.starts_with("SUBJOB") == after_subjob;
        if (is_due && subjob_[link.source] == subjob) run_from(subjob_[link.target]);
      }
    }
  }

  void put_in_order(const std::string& name, std::vector<const Component*>& order) {
    if (!ordered_.insert(name).second) return;
    for (const Connection& link : job_.connections) {
      if (link.kind == Connection::Kind::rows && link.target == name) put_in_order(link.source, order);
    }
    order.push_back(&*std::ranges::find(job_.components, name, &Component::name));
  }

  void translate_subjob(const std::string& subjob) {
    std::vector<const Component*> order;
    for (const Component& component : job_.components) {
      if (subjob_[component.name] == subjob) put_in_order(component.name, order);
    }
    Script& script = state_.script;
    script.begin_step(order.size() == 1 ? subjob
                                        : fmt::format("From {} to {}", order.front()->name, order.back()->name));
    for (const Connection* trigger : triggers_of(subjob)) {
      if (trigger->kind == Connection::Kind::on_success) continue;
      script.refuse(fmt::format("{}: the {} link from {} has no counterpart", trigger->target, trigger->connector,
                                trigger->source));
    }
    for (const Component* component : order) translate_one({state_, *component});
    write_text_outputs(state_);
  }

  void translate_one(const Translation& translation) {
    try {
      for (const Connection& link : job_.connections) {
        const bool is_input = link.kind == Connection::Kind::rows && link.target == translation.component.name;
        if (is_input && !state_.flows.contains(&link)) throw Untranslatable("its rows go round in a circle");
      }
      translate_component(translation);
    } catch (const Untranslatable& fault) {
      state_.script.refuse(translation.component.name + ": " + fault.what());
      for (const Connection* output : translation.outputs())
        translation.give(*output, stand_in_rows(translation, *output));
    }
  }

  const Job& job_;
  JobState state_;
  std::map<std::string, std::string> subjob_;  ///< by component
  std::set<std::string> started_;
  std::set<std::string> ordered_;
};

}  // namespace

Import translate_job(const Job& job, const std::filesystem::path& file) {
  constexpr std::size_t most_components = 2000;
  if (job.components.size() > most_components) {
    throw Error(ErrorCode::limit, {file}, fmt::format("a job has at most {} components", most_components), "split it");
  }
  return SubjobWalker(job, file).translate();
}

}  // namespace xmlmap::importing

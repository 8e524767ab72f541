#include "importer/script/shell.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "importer/script/words.hpp"

namespace xmlmap::importing {
namespace {

/// Each calls only those that come after it.
constexpr std::string_view shell_functions[] = {
    R"sh(# Lists bad rows on standard error and goes on, as a component does without "die on error".
# If they leave no row at all, as a document that was cut short does, it ends the run.
going_on() {
  "$@" --rejects "$work/rejects" --report "$work/report" && return
  [ $? -eq 3 ] || exit 1
  cat "$work/rejects" >&2
  wrote_rows || stop_run 'the input has the faults above, and gave no row to write; correct it and run again'
})sh",
    R"sh(# Removes the file $1, unless the last command or one before it has put a row into it.
remove_if_empty() { ! wrote_rows || : >"$1.filled"; [ -e "$1.filled" ] || rm -f -- "$1"; })sh",
    R"sh(# True if the last report counts a row.
wrote_rows() { sed -n '/"tables"/,/}/p' "$work/report" | grep -q ': [1-9]'; })sh",
    R"sh(# Ends the run if the input $2 is empty or has fewer than $1 lines, and one of the files after it would be lost.
check_input() {
  least=$1 input=$2
  shift 2
  if [ ! -f "$input" ] || { [ -s "$input" ] && [ "$(wc -l <"$input")" -ge "$least" ]; }; then return; fi
  for output do
    [ ! -s "$output" ] || stop_run "$input is empty or cut short; if it is meant to have no rows, remove $output first"
  done
})sh",
    R"sh(# Copies the file $1 to $2.
copy_file() { mkdir -p -- "$(dirname -- "$2")"; cat <"$1" >"$2"; })sh",
    R"sh(# Adds the file $1 to the end of $2.
append_file() { mkdir -p -- "$(dirname -- "$2")"; cat <"$1" >>"$2"; })sh",
    R"sh(# Adds the file $1 to the end of $2, and its header only if $2 is empty.
append_rows() { mkdir -p -- "$(dirname -- "$2")"; first=1; [ ! -s "$2" ] || first=2; tail -n +$first <"$1" >>"$2"; })sh",
    R"sh(# Ends the run if the file $1 exists.
check_absent() { [ ! -e "$1" ] || stop_run "$1 exists, and the job must not replace it; remove it first"; })sh",
    R"sh(# True if the file $2 has more than $1 lines.
longer_than() { [ "$(wc -l <"$2")" -gt "$1" ]; })sh",
    R"sh(# Copies the file $3 to $4 without its first $1 and its last $2 lines.
cut_lines() {
  LC_ALL=C awk -v first="$1" -v last="$2" \
    'NR > first { kept[NR] = $0; if (NR - last > first) { print kept[NR - last]; delete kept[NR - last] } }' <"$3" >"$4"
})sh",
    R"sh(# Copies the file $2 to $3, with the header $1 in place of a byte-order mark.
add_header() { { printf '%s\n' "$1"; LC_ALL=C sed "1s/^$(printf '\357\273\277')//"; } <"$2" >"$3"; })sh",
    R"sh(# The name $1 with {part} before its extension.
numbered_name() { case ${1##*/} in *.*) printf '%s' "${1%.*}{part}.${1##*.}" ;; *) printf '%s' "$1{part}" ;; esac; })sh",
    R"sh(# The name $1 with the extension xsd.
schema_path() { case ${1##*/} in *.*) printf '%s' "${1%.*}.xsd" ;; *) printf '%s' "$1.xsd" ;; esac; })sh",
    R"sh(# The last part of the path $1.
last_part() { printf '%s' "${1##*/}"; })sh",
    R"sh(# The path $1 from the root, since a mapping finds a relative one from its own folder.
full_path() { case $1 in /*) printf '%s' "$1" ;; *) printf '%s' "$PWD/$1" ;; esac; })sh",
    R"sh(# Ends the run at a step that was not translated.
refuse_step() { printf 'not translated: %s\n' "$@" >&2; exit 1; })sh",
    R"sh(# Ends the run with the message $1.
stop_run() { printf '%s\n' "$1" >&2; exit 1; })sh",
};

}  // namespace

ShellWord ShellWord::literal(std::string_view text) {
  std::string quoted;
  for (const char character : text) {
    if (character == '\0') throw Untranslatable("a name holds a null character");
    if (std::string_view("\"$`\\").find(character) != std::string_view::npos) quoted += '\\';
    quoted += character;
  }
  return ShellWord(quoted);
}

ShellWord ShellWord::variable(std::string_view name) { return ShellWord("${" + parameter_of(identifier(name)) + '}'); }
ShellWord ShellWord::beside_script(std::string_view name) { return ShellWord("$here/") + literal(name); }
ShellWord ShellWord::temporary(std::string_view name) { return ShellWord("$work/") + literal(name); }
ShellWord ShellWord::result_of(const char* function, const ShellWord& argument) {
  return ShellWord(fmt::format("$({} {})", function, argument.code()));
}

ShellWord ShellWord::absolute() const {
  const bool is_absolute = quoted_.starts_with('/') || quoted_.starts_with("$here/") || quoted_.starts_with("$work/");
  return is_absolute ? *this : result_of("full_path", *this);
}

std::string command_line(std::string_view code, const std::vector<ShellWord>& words) {
  constexpr std::size_t widest = 118;
  std::vector<std::string> pieces;
  bool follows_option = false;
  for (const ShellWord& word : words) {
    const std::string quoted = word.code();
    const std::string bare = quoted.substr(1, quoted.size() - 2);
    const auto is_plain = [](char character) { return is_word_character(character) || character == '-'; };
    if (!follows_option) pieces.emplace_back();
    pieces.back() += ' ' + (!bare.empty() && std::ranges::all_of(bare, is_plain) ? bare : quoted);
    follows_option = bare.starts_with('-');
  }
  std::string lines(code);
  std::size_t start = 0;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data() && lines.size() - start + piece.size() > widest) {
      lines += " \\\n ";
      start = lines.size() - 1;
    }
    lines += piece;
  }
  return lines + '\n';
}

std::string functions_called_by(std::string code) {
  const std::size_t start = code.size();
  for (const std::string_view function : shell_functions) {
    const std::size_t end = function.find("() {");
    const std::size_t name = function.rfind('\n', end) + 1;
    if (has_word(code, function.substr(name, end - name))) code += fmt::format("\n{}\n", function);
  }
  return code.substr(start);
}

}  // namespace xmlmap::importing

#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {

class Call;

/// One of the standard functions.
struct Function {
  static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();
  using Single = Item (*)(const Call& call);
  using Several = void (*)(const Call& call, Sequence& out);
  /// What stands for the last argument if that is left out.
  enum class Default : std::uint8_t { nothing, context_item, root };

  std::string_view name;
  std::size_t fewest = 0;  ///< arguments
  std::size_t most = 0;
  Yield yield = Yield::anything;  ///< nodes are in document order
  std::variant<Single, Several> run;
  Default last_argument = Default::nothing;
};

/// The arguments of one call. Each is evaluated when it is asked for, and converted by the standard's rules.
class Call {
 public:
  Call(std::span<const Expression* const> arguments, std::string_view name, Context& call_context,
       const Focus& call_focus)
      : context(call_context), focus(call_focus), arguments_(arguments), name_(name) {}

  [[nodiscard]] std::size_t size() const { return arguments_.size(); }
  [[nodiscard]] const Expression& operator[](std::size_t index) const { return *arguments_[index]; }
  /// With its parentheses.
  [[nodiscard]] std::string_view name() const { return name_; }

  // Each of these is absent if the argument is empty.
  [[nodiscard]] Item item(std::size_t index) const { return single_item((*this)[index], context, focus, name_); }
  [[nodiscard]] Item atom(std::size_t index) const { return single_atom((*this)[index], context, focus, name_); }
  [[nodiscard]] Item atom(std::size_t index, ItemType type) const;
  [[nodiscard]] Item node(std::size_t index) const;
  /// Outside the standard mode it is NaN instead.
  [[nodiscard]] Item number(std::size_t index) const;

  /// "" if the argument is empty.
  [[nodiscard]] std::string_view text(std::size_t index) const {
    const Item value = item(index);
    if (value.is_node() && value.node().document->type(value.node().index) == nullptr) return value.node().text();
    return is_text(value.type()) ? value.text() : other_text(value);
  }

  // For these, an empty argument is an error in the standard mode.
  [[nodiscard]] Item required(std::size_t index, ItemType type) const;
  [[nodiscard]] std::string_view required_text(std::size_t index) const {
    return required(index, ItemType::string).text();
  }
  [[nodiscard]] double floating(std::size_t index) const { return required(index, ItemType::double_float).floating(); }
  /// One that does not fit 32 bits counts as the nearest that does.
  [[nodiscard]] std::int64_t integer(std::size_t index) const;
  [[nodiscard]] Node element(std::size_t index) const;

  /// Gives `take` each atomic value of an argument.
  template <class Take>
  void for_each_atom(std::size_t index, const Take& take) const {
    (*this)[index].each(context, focus, [&](const Item& one) {
      return visit_atoms(context, one, [&](const Item& value) {
        take(value);
        return false;
      });
    });
  }

  /// Refuses an argument at that place that names any collation but that of code points.
  void check_collation(std::size_t index) const {
    if (index < size()) check_collation_name(required_text(index));
  }
  [[nodiscard]] Item copy(std::string_view text, ItemType type = ItemType::string) const {
    return Item::of_text(context.texts.copy(text), type);
  }
  /// The cause is put after the function's name.
  [[noreturn]] void fail(std::string_view code, std::string_view cause, std::string hint = {}) const;

  Context& context;
  const Focus& focus;

 private:
  [[nodiscard]] std::string_view other_text(const Item& value) const;
  void check_collation_name(std::string_view uri) const;

  std::span<const Expression* const> arguments_;
  std::string_view name_;
};

inline constexpr std::string_view code_point_collation = "http://www.w3.org/2005/xpath-functions/collation/codepoint";

/// Null if there is none of that name.
[[nodiscard]] const Function* find_function(std::string_view name);
[[nodiscard]] std::vector<std::string> function_names();
[[nodiscard]] NewExpression make_call(const Function& function, Operands arguments);

/// These throw `XPathError` if there is no such thing.
[[nodiscard]] const Key& key_named(const ProgramParts& program, std::string_view name);
[[nodiscard]] const Document& load_document(const ProgramParts& program, std::string_view uri);

/// Letters and digits of ASCII stay, and so do the `kept` marks.
[[nodiscard]] std::string percent_encoded(std::string_view text, std::string_view kept);

// One list from each file of this folder.
[[nodiscard]] std::span<const Function> text_functions();
[[nodiscard]] std::span<const Function> regex_functions();
[[nodiscard]] std::span<const Function> number_functions();
[[nodiscard]] std::span<const Function> sequence_functions();
[[nodiscard]] std::span<const Function> node_functions();
[[nodiscard]] std::span<const Function> time_functions();
[[nodiscard]] std::span<const Function> lookup_functions();
[[nodiscard]] std::span<const Function> format_functions();

}  // namespace xmlmap::xpath

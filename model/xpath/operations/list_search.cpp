// Rule sets test a code with contains(' AED AFN ALL … ', concat(' ', ., ' ')), often against thousands of them.

#include <atomic>
#include <mutex>
#include <unordered_set>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

class ListSearch final : public BooleanExpression {
 public:
  ListSearch(std::string_view list, const Expression& sought) : BooleanExpression("in list", {&sought}), list_(list) {
    distinguish(list);
  }

  bool test(Context& context, const Focus& focus) const override {
    const Item atom = single_atom(operand(0), context, focus, "contains()");
    const std::string_view text =
        atom.is_absent() ? "" : converted(context, atom, ItemType::string, "contains()").text();
    const char separator = list_[0];
    if (text.size() < 2 || text[0] != separator || text.find(separator, 1) != text.size() - 1) {
      return list_.find(text) != std::string::npos;
    }
    // The first searches are not worth a table.
    if (searches_.load(std::memory_order_relaxed) < searches_that_a_table_costs) {
      searches_.fetch_add(1, std::memory_order_relaxed);
      return list_.find(text) != std::string::npos;
    }
    std::call_once(splitting_, [&] {
      for (std::size_t from = 0, to = 0; (to = list_.find(separator, from + 1)) != std::string::npos; from = to) {
        codes_.insert(std::string_view(list_).substr(from, to - from + 1));
      }
    });
    return codes_.contains(text);
  }

 private:
  static constexpr int searches_that_a_table_costs = 8;

  std::string list_;
  mutable std::atomic<int> searches_ = 0;
  mutable std::once_flag splitting_;
  mutable std::unordered_set<std::string_view> codes_;  ///< each with the separators on both sides
};

}  // namespace

NewExpression make_list_search(std::string_view list, const Expression& sought) {
  return std::make_unique<ListSearch>(list, sought);
}

}  // namespace xmlmap::xpath

#include "mapper/run/pipeline.hpp"

#include <boost/test/unit_test.hpp>

#include <numeric>
#include <thread>

#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(pipeline)
using namespace xmlmap;

/// Takes the numbers below `count` through `work`, and adds them to `through` in the last stage.
void run_numbers(const RunOptions& options, int count, std::vector<int>& through,
                 const std::function<void(int)>& work) {
  const Pipeline pipeline(options);
  std::vector<int> items(pipeline.slots());
  int next = 0;
  pipeline.run([&](std::size_t slot) { return (items[slot] = next++) < count; },
               {{Pipeline::Order::any, [&](std::size_t slot, std::size_t) { work(items[slot]); }},
                {Pipeline::Order::as_taken, [&](std::size_t slot, std::size_t) { through.push_back(items[slot]); }}});
}

std::vector<int> numbers_below(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void dawdle_on_some(int number) { std::this_thread::sleep_for(std::chrono::microseconds(number % 5 == 0 ? 300 : 0)); }

BOOST_AUTO_TEST_CASE(items_leave_in_the_order_in_which_they_came) {
  for (const std::size_t threads : {1, 2, 7}) {
    std::vector<int> through;
    run_numbers({.threads = threads}, 100, through, dawdle_on_some);
    BOOST_TEST(through == numbers_below(100));
  }
}

BOOST_AUTO_TEST_CASE(the_earliest_failure_comes_out_after_the_items_before_it) {
  std::vector<int> through;
  const Error error = test::error_of([&] {
    run_numbers({.threads = 4}, 100, through, [](int number) {
      dawdle_on_some(number);
      if (number >= 20) throw Error(ErrorCode::data, {}, std::to_string(number));
    });
  });
  BOOST_TEST(error.cause() == "20");
  BOOST_TEST(through == numbers_below(20));
}

BOOST_AUTO_TEST_CASE(a_run_can_be_cancelled) {
  RunControl control;
  std::vector<int> through;
  const auto cancel_at_ten = [&](int number) {
    if (number == 10) control.cancel = true;
  };
  const Error error =
      test::error_of([&] { run_numbers({.threads = 2, .control = &control}, 100, through, cancel_at_ten); });
  BOOST_TEST((error.code() == ErrorCode::cancelled));
  BOOST_TEST(through.size() < 20);
}

BOOST_AUTO_TEST_SUITE_END()

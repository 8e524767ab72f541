#include "tests/faults/fault_loop.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

struct BrokenStreams : FaultLoop {
  BrokenStreams() {
    write("good.xml", "<d><o id='1'><r>salt</r></o></d>");
    write("orders.csv", "id\n1\n");
    output_of(*this, "mkfifo pipe");
  }

  /// Descriptor 4 is a pipe whose reader has gone.
  [[nodiscard]] Outcome run_with_closed_pipe(const std::string& command) const {
    return run("exec 3<> pipe 4> pipe 3<&-; xmlmap " + command);
  }
};

BOOST_FIXTURE_TEST_SUITE(broken_streams, BrokenStreams)

BOOST_AUTO_TEST_CASE(a_closed_pipe_for_the_data_fails_the_run_and_its_other_outputs) {
  for (const std::string command :
       {"flatten in.xml -m m.yaml --table lines --rejects bad.csv --report report.json",
        "flatten in.xml -m m.yaml --table lines --format jsonl --rejects bad.csv",
        "build orders.csv --table orders -m m.yaml --rejects bad.csv", "preview good.xml --rejects bad.csv",
        "infer in.xml --report report.json", "check m.yaml", "--help"}) {
    const Outcome outcome = run_with_closed_pipe(command + " >&4");
    BOOST_TEST(outcome.status == 1, command);
    BOOST_TEST(outcome.err == "<stdout>: cannot write: Broken pipe\n");
    BOOST_TEST((!has("bad.csv") && !has("report.json")), command);
  }
}

BOOST_AUTO_TEST_CASE(the_status_is_right_when_no_message_can_be_shown) {
  for (const std::string lost : {" 2>&4", " 2> /dev/full", " 2>&-"}) {
    BOOST_TEST(run_with_closed_pipe("flatten in.xml -m m.yaml -o bad/" + lost).status == 1);
    BOOST_TEST(run_with_closed_pipe("flatten in.xml -m m.yaml -o bad/ --rejects -" + lost).status == 1);
    BOOST_TEST(run_with_closed_pipe("flatten good.xml -m m.yaml -o good/" + lost).status == 0);
    BOOST_TEST(!has("bad"));
    BOOST_TEST(read("good/orders.csv") == "id\n1\n");
  }
}

BOOST_AUTO_TEST_CASE(no_file_takes_the_place_of_a_closed_standard_output) {
  BOOST_TEST(failure_of(*this, "xmlmap flatten in.xml -m m.yaml --table lines --rejects bad.csv >&-") ==
             "<stdout>: cannot write: Bad file descriptor\n");
  BOOST_TEST(!has("bad.csv"));
}

BOOST_AUTO_TEST_CASE(a_run_that_waits_for_a_silent_pipe_ends_cleanly_even_if_it_is_told_twice) {
  // Opening the pipe waits for xmlmap to open it, by when it has started on the workbook.
  const Outcome outcome = run(R"(xmlmap flatten pipe -m m.yaml -o out.xlsx & exec 3> pipe
                                 kill -TERM $!; kill -HUP $!; wait $!)");
  BOOST_TEST(outcome.status == 130);
  BOOST_TEST(output_of(*this, "ls -A") == "good.xml\nin.xml\nm.yaml\norders.csv\npipe\ntmp\n");
}

BOOST_AUTO_TEST_CASE(a_run_that_is_stuck_ends_when_told_to_and_leaves_nothing) {
  // Opening a pipe that has no writer never returns.
  const Outcome outcome = run(R"(xmlmap flatten pipe -m m.yaml -o out.xlsx &
                                 while kill -0 $! && [ ! -e .xmlmap-partial-0 ]; do sleep 0.1; done; kill $!; wait $!)");
  BOOST_TEST(outcome.status == 130);
  BOOST_TEST(output_of(*this, "ls -A") == "good.xml\nin.xml\nm.yaml\norders.csv\npipe\ntmp\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test

#include "mapper/run/cores.hpp"

#include <boost/test/unit_test.hpp>

#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(cores)
using namespace xmlmap;

BOOST_AUTO_TEST_CASE(the_least_quota_of_the_groups_around_the_process_counts) {
  const test::Scratch root;
  BOOST_TEST(!cpu_quota(root.path()));
  root.write("proc/self/cgroup", "0::/pod/job\n");
  root.write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  BOOST_TEST(!cpu_quota(root.path()));
  root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  root.write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  BOOST_TEST(cpu_quota(root.path()).value_or(0) == 3U);
}

BOOST_AUTO_TEST_CASE(a_container_under_version_1_sees_its_own_group_at_the_top) {
  const test::Scratch root;
  root.write("proc/self/cgroup", "5:cpuset:/job\n4:cpu,cpuacct:/job\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  BOOST_TEST(!cpu_quota(root.path()));
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  BOOST_TEST(cpu_quota(root.path()).value_or(0) == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

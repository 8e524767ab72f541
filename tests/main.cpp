#define BOOST_TEST_MODULE xmlmap
#include <boost/test/unit_test.hpp>

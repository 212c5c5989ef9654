#include <doctest/doctest.h>

#include "support/devices.hpp"

namespace clprim {

TEST_CASE("the catalogue's summed-area tables") { test::check_catalogue("sat/"); }

TEST_CASE("the catalogue's box filters") { test::check_catalogue("box/"); }

TEST_CASE("the catalogue's transposes") { test::check_catalogue("transpose/"); }

}  // namespace clprim

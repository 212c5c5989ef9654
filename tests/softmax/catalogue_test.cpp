#include <doctest/doctest.h>

#include "support/devices.hpp"

TEST_CASE("the catalogue's softmax cases") { clprim::test::check_catalogue("softmax/"); }

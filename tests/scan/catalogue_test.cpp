#include <doctest/doctest.h>

#include "support/devices.hpp"

TEST_CASE("the catalogue's scans match the reference") { clprim::test::check_catalogue("scan/"); }

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int count, char** arguments) {
    // The user's tuning must not steer a test. Our program cache is off as well, since asking pocl
    // for a binary compiles every kernel a second time; the suites share the driver's own cache.
    setenv("CLPRIM_TUNING_DIR", "off", 0);
    setenv("CLPRIM_CACHE_DIR", "off", 0);
    return doctest::Context(count, arguments).run();
}

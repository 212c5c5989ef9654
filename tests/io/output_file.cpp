#include <sys/wait.h>
#include <unistd.h>

#include "io/arrays.hpp"

namespace clprim::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("an existing file changes only on commit, and keeps its permissions") {
    const TemporaryFolder folder;
    const fs::path path = folder.write("out", "old");
    const auto permissions = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(path, permissions);
    {
        io::OutputFile abandoned(path);
        abandoned.write("half");
        abandoned.flush();
    }
    CHECK(contents_of(path) == "old");
    io::write_file(path, "new");
    CHECK(contents_of(path) == "new");
    CHECK(fs::status(path).permissions() == permissions);
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("an exit that unwinds nothing leaves no temporary file") {
    const TemporaryFolder folder;
    std::fflush(nullptr);
    if (const pid_t child = fork(); child != 0) {
        int status = 0;
        REQUIRE(waitpid(child, &status, 0) == child);
        CHECK(WIFEXITED(status));
        CHECK(fs::is_empty(folder.path()));
    } else {
        const io::OutputFile abandoned(folder.path() / "out");
        std::exit(1);
    }
}

TEST_CASE("a link is followed, even to a file that is not there yet") {
    const TemporaryFolder folder;
    fs::create_symlink("target", folder.path() / "link");
    for (const char* text : {"first", "second"}) {
        io::write_file(folder.path() / "link", text);
        CHECK(fs::is_symlink(folder.path() / "link"));
        CHECK(contents_of(folder.path() / "target") == text);
    }
}

TEST_CASE("a place that cannot be written is named at once") {
    const TemporaryFolder folder;
    fs::create_symlink("loop", folder.path() / "loop");
    for (const fs::path& path :
         {folder.path(), folder.path() / "no" / "file", folder.path() / "loop"}) {
        check_refusal(Status::invalid_file, concat("cannot write ", path.string(), ": "),
                      [&] { io::OutputFile file(path); });
    }
}

}  // namespace
}  // namespace clprim::test

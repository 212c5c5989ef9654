#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/arrays.hpp"

namespace clprim::test {
namespace {

std::string widen(std::u16string_view text, bool is_big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        const auto high = static_cast<char>(unit >> 8);
        const auto low = static_cast<char>(unit);
        bytes += is_big_endian ? concat(high, low) : concat(low, high);
    }
    return bytes;
}

TEST_CASE("text as people save it gives one table") {
    const std::vector<std::string> spellings{
        "1.5 -2 3\n4 5 6000\n",
        "1.5,-2,3\r\n4,5,6000",
        "１．５ －２ ３\n4 5 6000",
        "1.5, -2, 3\r4, 5, 6e3\r",
        "1,5;-2;3\n4;5;6000\n",
        "1,5\t-2\t3\n4\t5\t6000\n",
        "  1,5   -2 \t 3  \n\n\n 4,0 +5 6E+03\n\n",
        "\"1,5\",\"-2\",\"3\"\n\"4\",\"5\",\"6000\"\n",
        "\ufeff1.5,-2,3,\n,,,\n4,5,6000,\n\x1a",
        "sep=;\nResults for 2024;;\n;;\nx;y;height (m)\n1.5;-2;3\n4;5;6000\n",
        "Run 7\na b c\n# a comment\n1.5 -2 3 # another\n4 5 6000\n",
        "L\xe4nge,x1,x2\n,1.5,\u22122,3\u00a0\n,4,5,6000\n",
        widen(u"\ufeffé\t量\t\U0001f600\r\n1,5\t\u22122\t3\r\n4\t5\t6000\r\n", false),
        widen(u"\ufeff1.5 -2 3\n4 5 6000", true),
        widen(u"1.5 -2 3\n4 5 6000", false),
    };
    for (const std::string& spelling : spellings) {
        INFO(printable(spelling));
        const io::Array table = read_contents(spelling);
        CHECK(table.type == Type::f64);
        CHECK(table.shape == io::Shape{2, 3});
        CHECK(values_of(table) == Values{1.5, -2, 3, 4, 5, 6000});
    }
}

TEST_CASE("integers stay exact, and other words have their values") {
    const io::Array extremes = read_contents("-9223372036854775808 9007199254740993");
    CHECK(extremes.type == Type::i64);
    CHECK(load_integer(Type::i64, extremes.at(0)) == 1ULL << 63);
    CHECK(load_integer(Type::i64, extremes.at(1)) == (1ULL << 53) + 1);
    const io::Array large = read_contents("1 18446744073709551615 2");
    CHECK(large.type == Type::u64);
    CHECK(load_integer(Type::u64, large.at(1)) == ~0ULL);

    const Values special = values_of(read_contents("NaN inf -Infinity 1e-999 .5"));
    CHECK(std::isnan(special[0]));
    CHECK(Values(special.begin() + 1, special.end()) == Values{INFINITY, -INFINITY, 0, 0.5});
    const io::Array flags = read_contents("TRUE,false");
    CHECK(flags.is_boolean);
    CHECK(values_of(flags) == Values{1, 0});
}

TEST_CASE("bad or ambiguous text is refused with its line") {
    check_unreadable("line 4: the row has 2 values, and line 2 has 3", "a b c\n1 2 3\n\n4 5\n");
    check_unreadable("line 2: 'x' is not a number", "1 2\n3 x\n");
    check_unreadable("line 1: 'x' is not a number", "1 x\n3 4\n");
    check_unreadable("line 1: 'x' is not a number", "1 2 x");
    check_unreadable("line 1: '1O' is not a number", "1O\n2\n");
    check_unreadable("line 1: 'NA' is not a number", "NA\n2\n");
    check_unreadable("line 2: '#N/A' is not a number", "1\n#N/A\n2\n");
    check_unreadable("line 1: '--1' is not a number", "--1");
    check_unreadable("line 1: '1e999' is not a number", "1e999");
    check_unreadable("line 1: column 2 is empty", "1,,3\n");
    check_unreadable("line 1: column 2 is empty", "1\t\t3\n4\t5\t\n");
    check_unreadable("line 2: the row starts in another column", "1,2,\n,3,4\n");
    check_unreadable("line 1: the comma in '1,234' may mark decimals or thousands", "1,234\t5\n");
    check_unreadable("none for thousands", "1.234,5;2\n");
    check_unreadable("none for thousands",
                     "1\xc2\xa0"
                     "234\n");
    check_unreadable("line 1: '1.234' has a point", "1.234;2,5\n");
    check_unreadable("line 2: '2,05' may be one number or two", "1,5\n2,05\n");
    check_unreadable("too large to stay exact", "18446744073709551616");
    check_unreadable("too large to stay exact", "0.5 9007199254740993");
    check_unreadable("'-1' does not fit in u64", "-1 18446744073709551615");
    check_unreadable("line 2: the point in '6.000' may mark decimals or thousands",
                     "1;2\n3;6.000\n");
    check_unreadable("line 2: 'pear' is not a number", "count,fruit\n1,pear\n2,fig\n");
    check_unreadable("no numbers", "\n# nothing\n");
    check_unreadable("it is empty", "");
    check_unreadable("a zip archive", "PK\3\4");
    check_unreadable("binary data", "\1\2\3");
}

TEST_CASE("the caller settles the decimal mark and the type") {
    const io::TextTable guessed = io::parse_text("1,5\n2,5\n");
    CHECK(values_of(guessed.array) == Values{1, 5, 2, 5});
    CHECK(guessed.doubt.find("--decimal comma") != std::string::npos);
    CHECK(io::parse_text("1,5\n2,5\n", {.decimal_mark = io::DecimalMark::point}).doubt.empty());
    CHECK(io::parse_text("1,5,2\n").doubt.empty());
    CHECK(io::parse_text("1.125;2.250\n").doubt ==
          "the point in '1.125' is read as a decimal point");
    CHECK(io::parse_text("x\n1\n\"\"\n5\n").doubt.starts_with("line 3 has only empty cells"));
    CHECK(io::parse_text("1;2\n;\n\n3;4\n").doubt.starts_with("line 2 has only empty cells"));
    CHECK(io::parse_text(";\n1;2\n\n3;4\n;\n").doubt.empty());
    CHECK(io::parse_text("x,y\n1,2\n3,4\n").doubt.empty());
    CHECK(io::parse_text("x\nabc\n2\n").doubt == "line 2, 'abc', is skipped as a title");
    CHECK(io::parse_text("x\nabout 1\n2\n").doubt == "line 2, 'about 1', is skipped as a title");
    const io::TextOptions comma{.decimal_mark = io::DecimalMark::comma};
    CHECK(values_of(io::parse_text("1,5\n2,125\n", comma).array) == Values{1.5, 2.125});

    CHECK(values_of(io::parse_text("-128 127 1e2", {.type = Type::i8}).array) ==
          Values{-128, 127, 100});
    for (const char* text : {"128", "-129", "0.5", "nan"}) {
        check_refusal(Status::invalid_file, "does not fit in i8",
                      [&] { io::parse_text(text, {.type = Type::i8}); });
    }
    check_refusal(Status::invalid_file, "does not fit in f16",
                  [] { io::parse_text("70000", {.type = Type::f16}); });
}

TEST_CASE("printed numbers read back to the same bits") {
    const TemporaryFolder folder;
    for (const Type type :
         {Type::u64, Type::i8, Type::i64, Type::f16, Type::bf16, Type::f32, Type::f64}) {
        const io::Array array = random_bits(type, {100, 101});
        for (std::size_t index = 0; index < array.size(); ++index) {
            if (std::isnan(load_real(type, array.at(index))))
                store_real(type, array.at(index), -0.0);
        }
        // The one f32 whose shortest digits give its neighbour when they go through f64.
        store_real(type, array.at(0), 7.038531e-26F);
        for (const char* name : {"a.txt", "a.CSV", "a.tsv"}) {
            INFO(concat(type, " ", name));
            save(folder.path() / name, array);
            const io::Array back = io::InputFile(folder.path() / name).read({.type = type}).array;
            CHECK(back.shape == array.shape);
            CHECK(std::memcmp(back.bytes.data(), array.bytes.data(), array.bytes.size()) == 0);
        }
    }
}

TEST_CASE("the layout of printed arrays") {
    const TemporaryFolder folder;
    const auto printed = [&](const char* name, const io::Shape& shape) {
        save(folder.path() / name, array_of(Type::f32, shape, {0.1, 2, -INFINITY, NAN}));
        return contents_of(folder.path() / name);
    };
    CHECK(printed("a.txt", {}) == "0.1\n");
    CHECK(printed("a.txt", {3, 0}).empty());
    CHECK(printed("a.csv", {2, 2}) == "0.1,2\n-inf,nan\n");
    CHECK(printed("a", {2, 1, 2}) == "0.1 2\n\n-inf nan\n");
    CHECK(printed("a.json", {2, 2}) ==
          R"({"version": 1, "dtype": "f32", "shape": [2, 2], "values": [0.1, 2, "-inf", "nan"]})"
          "\n");
}

}  // namespace
}  // namespace clprim::test

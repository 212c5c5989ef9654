#include "check/compare/record_file.hpp"

#include <nlohmann/json.hpp>

#include <charconv>

#include "base/system.hpp"
#include "base/text.hpp"

namespace clprim {
namespace {

using RecordJson = nlohmann::json;

constexpr std::string_view record_format = "clprim-compare";
constexpr std::uint64_t record_version = 1;
constexpr std::size_t max_record_bytes = 64 << 20;
constexpr int max_record_depth = 32;

void require_in_record(bool condition, std::string_view cause) {
    if (!condition) fail(Status::invalid_file, cause);
}

std::string one_line(const RecordJson& json) {
    return json.dump(-1, ' ', false, RecordJson::error_handler_t::replace);
}

// Values are strings, since JSON's numbers hold neither 64 bits nor a NaN.
RecordJson case_json(const CaseRecord& record) {
    RecordJson outputs = RecordJson::array();
    for (const OutputRecord& output : record.outputs) {
        std::vector<std::string> values(output.indices.size());
        for (std::size_t sample = 0; sample < values.size(); ++sample)
            values[sample] = element_text(output.values, sample);
        outputs.push_back({{"type", name_of(output.values.type)},
                           {"elements", output.elements},
                           {"digest", output.digest},
                           {"indices", output.indices},
                           {"values", values}});
    }
    return {{"case", record.name},
            {"seed", record.seed},
            {"verdict", name_of(record.verdict)},
            {"detail", record.detail},
            {"outputs", outputs}};
}

const RecordJson& field_of(const RecordJson& object, const char* name, RecordJson::value_t type) {
    const auto found = object.find(name);
    if (found == object.end() || found->type() != type) {
        fail(Status::invalid_file, "the field '", name, "' is missing or of the wrong type");
    }
    return *found;
}

std::string text_field(const RecordJson& object, const char* name) {
    return field_of(object, name, RecordJson::value_t::string);
}

std::uint64_t count_field(const RecordJson& object, const char* name) {
    return field_of(object, name, RecordJson::value_t::number_unsigned);
}

const RecordJson& list_field(const RecordJson& object, const char* name) {
    return field_of(object, name, RecordJson::value_t::array);
}

template <typename Number>
Number recorded_number(const std::string& text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) {
        fail(Status::invalid_file, quote(text), " is not a value of its output's type");
    }
    return value;
}

OutputRecord parse_output(const RecordJson& json) {
    OutputRecord output{count_field(json, "elements"), text_field(json, "digest")};
    const Type type = type_named(text_field(json, "type")).value_or(Type::record);
    const RecordJson& indices = list_field(json, "indices");
    const RecordJson& values = list_field(json, "values");
    require_in_record(indices.size() == values.size(),
                      "an output has unlike numbers of indices and values");
    require_in_record(type != Type::record || values.empty(),
                      "an output has values of an unknown type");
    require_in_record(type == Type::record || output.elements == 0 || !values.empty(),
                      "an output has no values to judge it by");
    output.values = HostArray(type, {values.size()}, 1);
    for (std::size_t sample = 0; sample < values.size(); ++sample) {
        require_in_record(indices[sample].is_number_unsigned() &&
                              indices[sample].get<std::size_t>() < output.elements,
                          "an index is outside its output");
        require_in_record(values[sample].is_string(), "a value is not a string");
        output.indices.push_back(indices[sample]);
        const std::string text = values[sample];
        if (is_float(type)) {
            output.values.set_real(sample, recorded_number<double>(text));
        } else {
            output.values.set_integer(sample, is_signed(type)
                                                  ? recorded_number<std::int64_t>(text)
                                                  : recorded_number<std::uint64_t>(text));
        }
    }
    return output;
}

CaseRecord parse_case(const RecordJson& json) {
    using Verdict = Outcome::Verdict;
    CaseRecord record{text_field(json, "case"), count_field(json, "seed")};
    const std::string verdict = text_field(json, "verdict");
    record.verdict = verdict == "passed"   ? Verdict::passed
                     : verdict == "failed" ? Verdict::failed
                                           : Verdict::skipped;
    require_in_record(verdict == name_of(record.verdict),
                      "a verdict is not passed, failed or skipped");
    record.detail = text_field(json, "detail");
    for (const RecordJson& output : list_field(json, "outputs"))
        record.outputs.push_back(parse_output(output));
    return record;
}

RecordJson parse_limited(std::string_view text) {
    if (text.size() > max_record_bytes)
        fail(Status::invalid_file, "it is larger than ", max_record_bytes, " bytes");
    // A callback would see the depth too, but makes the parser quadratic in the length of a list.
    int depth = 0;
    bool in_string = false;
    for (std::size_t position = 0; position < text.size(); ++position) {
        const char letter = text[position];
        if (letter == '"') in_string = !in_string;
        if (in_string && letter == '\\') ++position;
        if (!in_string)
            depth += (letter == '[' || letter == '{') - (letter == ']' || letter == '}');
        if (depth > max_record_depth)
            fail(Status::invalid_file, "it nests deeper than ", max_record_depth);
    }
    RecordJson json = RecordJson::parse(text, nullptr, false);
    require_in_record(!json.is_discarded(), "it is not valid JSON");
    return json;
}

}  // namespace

std::string format_records(const std::vector<RunRecord>& runs) {
    std::string text = concat(R"({"format": ")", record_format, R"(", "version": )", record_version,
                              R"(, "runs": [)");
    for (const RunRecord& run : runs) {
        std::string head = one_line({{"device", run.device},
                                     {"platform", run.platform},
                                     {"driver", run.driver},
                                     {"profile", run.profile},
                                     {"dialect", run.dialect},
                                     {"reproducible", run.reproducible}});
        head.back() = ',';
        text += concat(&run == runs.data() ? "\n" : ",\n", head, R"("cases":[)");
        for (const CaseRecord& record : run.cases) {
            text += concat(&record == run.cases.data() ? "\n" : ",\n", one_line(case_json(record)));
        }
        text += "\n]}";
    }
    return text + "\n]}\n";
}

std::vector<RunRecord> parse_records(std::string_view text) {
    const RecordJson json = parse_limited(text);
    require_in_record(json.contains("format") && text_field(json, "format") == record_format,
                      "it was not written by clprim compare --save");
    if (const std::uint64_t version = count_field(json, "version"); version != record_version) {
        fail(Status::invalid_file, "it has version ", version, ", and this release reads version ",
             record_version);
    }
    std::vector<RunRecord> runs;
    for (const RecordJson& run : list_field(json, "runs")) {
        runs.push_back({text_field(run, "device"), text_field(run, "platform"),
                        text_field(run, "driver"), text_field(run, "profile"),
                        text_field(run, "dialect"),
                        field_of(run, "reproducible", RecordJson::value_t::boolean)});
        for (const RecordJson& record : list_field(run, "cases"))
            runs.back().cases.push_back(parse_case(record));
    }
    require_in_record(!runs.empty(), "it holds no run");
    return runs;
}

std::vector<RunRecord> read_records(const std::filesystem::path& path) {
    const MappedFile file = MappedFile::open(path);
    try {
        return parse_records(
            {reinterpret_cast<const char*>(file.bytes().data()), file.bytes().size()});
    } catch (const Error& error) {
        fail(Status::invalid_file, display_name(path), " is not a usable record: ", error.what());
    }
}

}  // namespace clprim

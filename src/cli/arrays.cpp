#include "cli/arrays.hpp"

#include <cmath>

#include "api/engine.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "io/number.hpp"
#include "io/read.hpp"

namespace clprim::cli {
namespace {

/// Whether f32 holds the value exactly, or at least prints it the same.
bool survives_f32(double value) {
    float single = 0;
    store_real(Type::f32, &single, value);
    if (single == value || std::isnan(value)) return true;
    std::string digits;
    io::append_number(digits, Type::f32, reinterpret_cast<const std::byte*>(&single));
    return io::Number::parse(digits)->real() == value;
}

io::FileKind result_kind(const Arguments& arguments) {
    const std::string path = arguments.text("--output", "-");
    return path == "-" && arguments.has("--json") ? io::FileKind::json : io::kind_of(path);
}

}  // namespace

Parameter input_parameter(std::string name) {
    return {std::move(name), "", ".npy, an image or numbers as text; - is standard input",
            Parameter::Count::required};
}

Parameter output_parameter() {
    return {"-o,--output", "FILE", "Write .npy, text or an image, by the ending"};
}

std::vector<Parameter> array_parameters() {
    std::vector<Parameter> parameters = device_parameters();
    parameters.insert(parameters.begin(),
                      {output_parameter(),
                       {"--decimal", "point|comma", "The decimal mark, where text leaves doubt"}});
    return parameters;
}

Input read_input(const Arguments& arguments, std::string_view name, std::optional<Type> text_type) {
    const std::string mark = arguments.text("--decimal");
    const io::TextOptions options{text_type, mark == "point"   ? io::DecimalMark::point
                                             : mark == "comma" ? io::DecimalMark::comma
                                                               : io::DecimalMark::unknown};
    const io::InputFile file(arguments.text(name));
    const Progress progress("reading " + file.name());
    const io::TextTable table = file.read(options);
    if (!table.doubt.empty()) note(concat("note: ", file.name(), ": ", table.doubt));
    return {table.array, file.is_text(),
            file.is_text() && !text_type && table.array.type == Type::f64};
}

Input& Input::flatten() {
    if (is_text && (array.shape[0] == 1 || array.shape[1] == 1)) array.shape = {array.size()};
    return *this;
}

void Input::make_real() {
    if (is_float(array.type)) return;
    has_default_f64 = size_of(array.type) > 2;
    array = io::convert(array, has_default_f64 ? Type::f64 : Type::f32);
}

void Input::fit_to(const Context& context) {
    const auto target = Engine::of(context).target();
    if (!has_default_f64 || target->profile.has_f64) return;
    bool fits = !target->reproducible;
    for (std::size_t index = 0; fits && index < array.size(); ++index) {
        fits = survives_f32(load_real(array.type, array.at(index)));
    }
    if (!fits) {
        fail(Status::unsupported, "the input needs f64, which the profile ", target->profile.name,
             " lacks on this device; give --dtype f32 to round it");
    }
    note(concat("note: computing in f32, since the profile ", target->profile.name,
                " has no f64 on this device"));
    array = io::convert(array, Type::f32);
}

io::Array truth_of(const io::Array& array) {
    if (array.type == Type::u8) return array;
    io::Array truth = io::Array::allocate(Type::u8, array.shape);
    for (std::size_t index = 0; index < truth.bytes.size(); ++index) {
        truth.bytes[index] = std::byte{load_real(array.type, array.at(index)) != 0};
    }
    return truth;
}

View input_view(const io::Array& array) {
    return View::host(static_cast<const void*>(array.bytes.data()), array.type, Shape(array.shape));
}

Result::Result(const Arguments& arguments)
    : file_(arguments.text("--output", "-"), result_kind(arguments)),
      prints_summary_(arguments.has("--json") && !file_.is_standard_output()) {}

View Result::allocate(Type type, const Shape& shape) {
    array_ = file_.allocate(type, {shape.begin(), shape.end()});
    return View::host(static_cast<void*>(array_.bytes.data()), type, shape);
}

void Result::write() {
    array_.is_boolean = is_boolean;
    // A progress line would break into the numbers on a terminal.
    std::optional<Progress> progress;
    if (!file_.is_standard_output()) progress.emplace("writing");
    file_.write(array_, is_deep);
    if (prints_summary_) print(concat("{", io::json_description(array_), "}\n"));
}

void Result::commit() { file_.commit(); }

Exit compute(std::string_view activity, const std::function<void()>& work,
             const std::vector<Result*>& results) {
    {
        const Progress progress(activity);
        work();
    }
    for (Result* result : results) result->write();
    for (Result* result : results) result->commit();
    return Exit::fine;
}

}  // namespace clprim::cli

#pragma once

#include "cli/command.hpp"

namespace clprim::cli {

// Each is defined under commands/, and listed in main.cpp.
Command devices_command();
Command scan_command();
Command sat_command();
Command box_command();
Command transpose_command();
Command softmax_command();
Command matvec_command();
Command tensors_command();
Command dequantize_command();
Command generate_command();
Command compare_command();
Command bench_command();
Command verify_command();
Command report_command();
Command tune_command();

}  // namespace clprim::cli

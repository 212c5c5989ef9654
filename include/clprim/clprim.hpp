#pragma once

#include <clprim/call.hpp>
#include <clprim/context.hpp>
#include <clprim/error.hpp>
#include <clprim/gguf.hpp>
#include <clprim/matvec.hpp>
#include <clprim/scan.hpp>
#include <clprim/softmax.hpp>
#include <clprim/table.hpp>
#include <clprim/transpose.hpp>
#include <clprim/view.hpp>

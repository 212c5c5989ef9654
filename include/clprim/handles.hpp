#pragma once

// The handle types exactly as <CL/cl.h> declares them. Not including that header leaves the choice
// of CL_TARGET_OPENCL_VERSION to the caller.
using cl_command_queue = struct _cl_command_queue*;
using cl_context = struct _cl_context*;
using cl_device_id = struct _cl_device_id*;
using cl_event = struct _cl_event*;
using cl_mem = struct _cl_mem*;

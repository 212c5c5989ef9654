#ifndef CLPRIM_EXPORT_H
#define CLPRIM_EXPORT_H

#include <clprim/version.h>

/* Marks what the shared library exports; everything else in it is hidden. */
#if !defined(_WIN32)
#define CLPRIM_API __attribute__((visibility("default")))
#elif defined(CLPRIM_BUILDING)
#define CLPRIM_API __declspec(dllexport)
#else
#define CLPRIM_API
#endif

#endif

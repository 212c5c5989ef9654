#ifndef CLPRIM_VERSION_H
#define CLPRIM_VERSION_H

/* Of these headers. clprim_version() gives that of the library that is loaded. */
#define CLPRIM_VERSION_MAJOR 0
#define CLPRIM_VERSION_MINOR 1
#define CLPRIM_VERSION_PATCH 0

#endif

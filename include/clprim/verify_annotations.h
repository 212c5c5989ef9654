// Annotations for `clprim verify`, in OpenCL C. On a real driver they vanish.
//
//     __requires(condition);     holds at launch; write it at the top of the kernel
//     __assert(condition);       must hold for every work-item that gets here
//     __allow_race(expression)   the accesses on this line are meant to race

#ifndef CLPRIM_VERIFY_ANNOTATIONS_H
#define CLPRIM_VERIFY_ANNOTATIONS_H

#ifdef __CLPRIM_VERIFY__
void __requires(bool);
void __assert(bool);
void __clprim_allow_race(void);
#define __requires __requires
#define __assert __assert
#define __allow_race(expression) (__clprim_allow_race(), (expression))
#else
#define __requires(condition) ((void)0)
#define __assert(condition) ((void)0)
#define __allow_race(expression) (expression)
#endif

#endif

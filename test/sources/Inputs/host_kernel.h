// The kernel of driver/Inputs/everything.c for --lang=c, where it is a function.
#ifdef MR_LANG_C
#include <stddef.h>
typedef void (*cl_kernel)(const double *, float *, const short *, long *,
                          float *, size_t);
#endif

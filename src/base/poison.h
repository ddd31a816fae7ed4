/* Lets the address sanitizer see misuse of memory that Sinew shares out itself. */
#ifndef SINEW_BASE_POISON_H
#define SINEW_BASE_POISON_H

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SEPARATE_ALLOCATIONS 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(SEPARATE_ALLOCATIONS)
#define SEPARATE_ALLOCATIONS 1
#endif

#ifdef SEPARATE_ALLOCATIONS
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 32 }; /* lets the sanitizer see overruns inside a chunk */
#else
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)0)
enum { GUARD_BYTES = 0 };
#endif

#endif

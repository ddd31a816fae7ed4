/* What the library asks of the operating system. Paths are UTF-8. */
#ifndef SINEW_BASE_OS_H
#define SINEW_BASE_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct os_thread os_thread;

uint32_t os_core_count(void);
/* Seconds from an arbitrary start. For reports only: no output may depend on it. */
double os_seconds(void);

/* NULL if the thread could not start. */
os_thread *os_thread_start(void (*run)(void *data), void *data);
void os_thread_join(os_thread *thread);

/* One pointer for each thread. Not _Thread_local, for which mingw-w64 links winpthreads into every game. Setting it
 * is false if the system has no room for it, which can only be the first time on a thread. */
bool os_thread_value_set(void *value);
void *os_thread_value(void);

/* These give NULL on success, and otherwise the reason in words. Only ordinary files can be read. */
const char *os_file_size(const char *path, uint64_t *size);
const char *os_file_read(const char *path, void *into, size_t size);

#endif

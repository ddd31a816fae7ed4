/* What threads that work together ask of the operating system. */
#ifndef SINEW_BASE_OS_CREW_H
#define SINEW_BASE_OS_CREW_H

#include <stddef.h>

/* A lock, and a place to sleep while holding it. */
typedef struct os_monitor os_monitor;

/* NULL if there is no memory for one. */
os_monitor *os_monitor_open(void);
void os_monitor_close(os_monitor *monitor);
void os_monitor_enter(os_monitor *monitor);
void os_monitor_leave(os_monitor *monitor);
/* Leaves, sleeps until woken or for no reason, and enters again. */
void os_monitor_sleep(os_monitor *monitor);
void os_monitor_wake_all(os_monitor *monitor);

/* Lets another thread run. */
void os_yield(void);

/* Maps the pages now, where the system can, without changing them: other threads may be using them. */
void os_memory_prepare(void *start, size_t size);

#endif

#define _GNU_SOURCE /* NOLINT: madvise needs it */
#include "base/os_crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct os_monitor {
    pthread_mutex_t lock;
    pthread_cond_t bell;
};

os_monitor *os_monitor_open(void)
{
    os_monitor *monitor = malloc(sizeof *monitor);
    if (monitor && pthread_mutex_init(&monitor->lock, NULL) == 0) {
        if (pthread_cond_init(&monitor->bell, NULL) == 0)
            return monitor;
        pthread_mutex_destroy(&monitor->lock);
    }
    free(monitor);
    return NULL;
}

void os_monitor_close(os_monitor *monitor)
{
    pthread_cond_destroy(&monitor->bell);
    pthread_mutex_destroy(&monitor->lock);
    free(monitor);
}

void os_monitor_enter(os_monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
}

void os_monitor_leave(os_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->lock);
}

void os_monitor_sleep(os_monitor *monitor)
{
    pthread_cond_wait(&monitor->bell, &monitor->lock);
}

void os_monitor_wake_all(os_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->bell);
}

void os_yield(void)
{
    sched_yield();
}

void os_memory_prepare(void *start, size_t size)
{
#ifdef MADV_POPULATE_WRITE
    size_t into_page = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)start - into_page, size, MADV_POPULATE_WRITE);
#else
    (void)start;
    (void)size;
#endif
}

#include "base/os_crew.h"

#include <stdlib.h>
#include <windows.h>

struct os_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE bell;
};

os_monitor *os_monitor_open(void)
{
    os_monitor *monitor = malloc(sizeof *monitor);
    if (monitor) {
        InitializeSRWLock(&monitor->lock);
        InitializeConditionVariable(&monitor->bell);
    }
    return monitor;
}

void os_monitor_close(os_monitor *monitor)
{
    free(monitor);
}

void os_monitor_enter(os_monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void os_monitor_leave(os_monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void os_monitor_sleep(os_monitor *monitor)
{
    SleepConditionVariableSRW(&monitor->bell, &monitor->lock, INFINITE, 0);
}

void os_monitor_wake_all(os_monitor *monitor)
{
    WakeAllConditionVariable(&monitor->bell);
}

void os_yield(void)
{
    SwitchToThread();
}

void os_memory_prepare(void *start, size_t size)
{
    (void)start;
    (void)size;
}

#define _GNU_SOURCE /* NOLINT: sched_getaffinity needs it */
#include "base/os.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct os_thread {
    pthread_t handle;
    void (*run)(void *data);
    void *data;
};

static _Thread_local void *thread_value;

bool os_thread_value_set(void *value)
{
    thread_value = value;
    return true;
}

void *os_thread_value(void)
{
    return thread_value;
}

uint32_t os_core_count(void)
{
#ifdef __linux__
    /* A container may allow far fewer cores than its host has. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (uint32_t)cores : 1;
}

double os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *enter_thread(void *data)
{
    os_thread *thread = data;
    thread->run(thread->data);
    return NULL;
}

os_thread *os_thread_start(void (*run)(void *data), void *data)
{
    os_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    thread->run = run;
    thread->data = data;
    if (pthread_create(&thread->handle, NULL, enter_thread, thread) == 0)
        return thread;
    free(thread);
    return NULL;
}

void os_thread_join(os_thread *thread)
{
    pthread_join(thread->handle, NULL);
    free(thread);
}

const char *os_file_size(const char *path, uint64_t *size)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return strerror(errno);
    if (!S_ISREG(facts.st_mode))
        return S_ISDIR(facts.st_mode) ? "it is a folder" : "it is not an ordinary file";
    *size = (uint64_t)facts.st_size;
    return NULL;
}

const char *os_file_read(const char *path, void *into, size_t size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return strerror(errno);
    size_t got = fread(into, 1, size, file);
    (void)fclose(file);
    return got == size ? NULL : "it changed or failed while being read";
}

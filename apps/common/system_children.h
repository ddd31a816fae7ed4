/* What sheet, film and view ask of the operating system: other programs, and a way to stop cleanly. */
#ifndef SINEW_COMMON_SYSTEM_CHILDREN_H
#define SINEW_COMMON_SYSTEM_CHILDREN_H

#include "base/context.h"

typedef struct child {
    long id; /* 0 once it has ended */
    int pipe;
} child;

/* Starts words[0], found on PATH, without a shell; a NULL ends the words. Gives NULL, or the reason in words. */
const char *system_start_child(const char *const *words, child *started);
/* To its standard input. False if it has stopped reading. */
bool system_feed_child(const child *to, bytes content);
/* Ends its input and waits; `at_once` kills it first. True if it exited with status 0. */
bool system_end_child(child *which, bool at_once);

/* Runs a program to its end. Gives what it printed on both streams, or the reason why it did not run. */
const char *system_child_says(context *ctx, const char *const *words);

/* This program's file, with every link followed. */
const char *system_own_path(context *ctx);
/* Programs that start from here on load this shared library before any other. */
void system_preload(context *ctx, const char *library);
/* Turns this process into that program, with the words after its name. Returns only to give the reason why it
 * cannot. */
const char *system_become(context *ctx, const char *path, const char *const *words);

/* From here on, Ctrl-C and its kin only set a flag, and a closed pipe or socket is an error and not a signal. */
void system_catch_interrupts(void);
bool system_interrupted(void);

void system_sleep(uint32_t milliseconds);

#endif

/* What long-running commands ask of the operating system: a child process to feed, and a way to stop cleanly. */
#ifndef SINEW_CLI_SYSTEM_CHILDREN_H
#define SINEW_CLI_SYSTEM_CHILDREN_H

#include "base/context.h"

typedef struct child {
    long id; /* 0 once it has ended */
    int input;
} child;

/* Starts words[0], found on PATH, without a shell; a NULL ends the words. Gives NULL, or the reason in words. */
const char *system_start_child(const char *const *words, child *started);
/* To its standard input. False if it has stopped reading. */
bool system_feed_child(const child *to, bytes content);
/* Ends its input and waits; `at_once` kills it first. True if it exited with status 0. */
bool system_end_child(child *which, bool at_once);

/* From here on, Ctrl-C and its kin only set a flag, and a closed pipe or socket is an error and not a signal. */
void system_catch_interrupts(void);
bool system_interrupted(void);

void system_sleep(uint32_t milliseconds);
bool system_errors_go_to_a_terminal(void);

#endif

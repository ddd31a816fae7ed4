/* Running the sinew program as a user does, on files in a folder of the test's own. */
#ifndef SINEW_TESTS_PROGRAM_H
#define SINEW_TESTS_PROGRAM_H

#include "support/testing.h"

enum { CANNOT_ARRANGE = 127 };

typedef struct ran {
    int status; /* 128 plus the number of the signal, if one ended it */
    const char *out, *errors;
    double cpu_seconds;
} ran;

/* Zero leaves each as it is. */
typedef struct circumstances {
    const char *folder;           /* to run in */
    const char *variable, *value; /* one addition to the environment */
    size_t most_file_bytes, most_memory_bytes;
    bool obeys_permissions; /* even if root runs the tests; the status is CANNOT_ARRANGE where that cannot be had */
    bool interrupted;       /* starts with an interrupt held back, as if one came while it wrote */
    const char *program;    /* to run in place of sinew */
} circumstances;

/* RUN(ctx, "build", path, "--json") */
#define RUN(ctx, ...) run_program(ctx, (circumstances){0}, (const char *const[]){__VA_ARGS__, NULL})
#define RUN_UNDER(ctx, under, ...) run_program(ctx, under, (const char *const[]){__VA_ARGS__, NULL})
ran run_program(context *ctx, circumstances under, const char *const *words);

/* Fails the test, printing what the program said, unless it exited with `wanted`. */
void require_exit(const ran *run, int wanted);

/* A new, empty folder, which is removed when the test program ends. */
const char *temporary_folder(context *ctx);
const char *path_in(context *ctx, const char *folder, const char *name);
/* Makes the folders that `name` has, and gives the file's path. */
const char *write_file(context *ctx, const char *folder, const char *name, bytes content);
bytes read_file(context *ctx, const char *path);
/* Hidden files included. */
uint32_t count_entries(const char *folder);

#endif

/* What every piece of work runs in: memory, findings and a way out.
 *
 * All memory comes from the context's arenas, so work that cannot go on calls fail() and jumps straight back to
 * context_try() with nothing to clean up. Hold no file, lock or foreign allocation across a call that may fail. */
#ifndef SINEW_BASE_CONTEXT_H
#define SINEW_BASE_CONTEXT_H

#include "sinew.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NONE UINT32_MAX
#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#ifdef __MINGW32__
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

enum { MOST_THREADS = 64 };

/* Where in a user's file something was written. */
typedef struct place {
    const char *file;
    uint32_t line, column;
} place;

#define NOWHERE ((place){NULL, 0, 0})

typedef struct bytes {
    const uint8_t *data;
    size_t size;
} bytes;

typedef struct arena {
    struct arena_chunk *used;
} arena;

typedef struct scratch_mark {
    struct arena_chunk *chunk;
    size_t offset;
} scratch_mark;

/* A growing kept array: LIST(vec3) points = {0}; *PUSH(ctx, points) = p; */
#define LIST(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/* Just past the last item. An empty list's items may be NULL, to which C lets not even 0 be added. */
#define LIST_END(list) ((list).count ? (list).items + (list).count : (list).items)

typedef LIST(const char *) file_list;

typedef struct context {
    sinew_host host;
    uint32_t threads;
    sinew_vectors vectors;
    arena kept, scratch;
    jmp_buf *escape;
    sinew_status status; /* the gravest so far */
    sinew_finding *findings;
    uint32_t finding_count, finding_capacity;
    sinew_finding failure; /* why work stopped; valid while status is bad input or worse */
    struct file_box *box;  /* which files may be read; NULL for any */
    file_list files_read, files_named;
    size_t most_bytes;       /* that the store may hold; 0 for any */
    struct store *store;     /* shared with the workers; NULL until memory is first taken */
    struct context *workers; /* one for each thread */
    struct crew *crew;       /* the threads that now stand by for jobs, or NULL */
    struct batch *batch;     /* that of the job that is running here, or NULL */
} context;

/* `host` may be NULL; 0 threads means one for each core. */
void context_open(context *ctx, const sinew_host *host, uint32_t threads);
void context_close(context *ctx);
/* Drops scratch memory, and gives the host back what it can, keeping findings and everything from NEW. */
void context_trim(context *ctx);

/* Runs `work`, and returns false if it failed; ctx->failure then says why. Calls may nest. */
bool context_try(context *ctx, void (*work)(context *ctx, void *data), void *data);

/* Stop with bad input. The message gives the cause, then the mend. */
_Noreturn void fail(context *ctx, place where, const char *code, const char *format, ...) PRINTF_LIKE(4, 5);
/* Stop because the machine failed us. */
_Noreturn void fail_machine(context *ctx, place where, const char *code, const char *format, ...) PRINTF_LIKE(4, 5);
/* Stop if the host has cancelled, which must be asked every 50 ms of work. Each job starts with this, and so does
 * taking a new chunk of memory; any other loop that a user's file can make long calls it too. */
void context_heed_cancel(context *ctx);
/* The same, for a loop whose turns take microseconds or less. */
static inline void context_heed_cancel_at(context *ctx, size_t turn)
{
    if (turn % 1024 == 0)
        context_heed_cancel(ctx);
}
/* Stop with a failure that an inner context_try or a worker caught. */
_Noreturn void fail_again(context *ctx, sinew_status status, const sinew_finding *failure);

/* Adds a finding and goes on. The caller may fill in more fields until the next one is added. Not for use in jobs. */
sinew_finding *report(context *ctx, sinew_severity severity, place where, const char *code, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* As reports spell it. */
const char *severity_name(sinew_severity severity);

/* Zeroed and 64-byte aligned when large; never NULL. NEW lasts as long as the context, TEMP until a rewind. */
#define NEW(ctx, type, count) ((type *)arena_take(ctx, &(ctx)->kept, count, sizeof(type)))
#define TEMP(ctx, type, count) ((type *)arena_take(ctx, &(ctx)->scratch, count, sizeof(type)))
/* Not zeroed: for a large array that is about to be filled. */
#define TEMP_UNSET(ctx, type, count) ((type *)arena_take_unset(ctx, &(ctx)->scratch, count, sizeof(type)))
#define CLONE(ctx, type, from, count) ((type *)arena_copy(ctx, from, count, count, sizeof(type)))
/* A kept copy with room for `capacity` items. */
#define WIDEN(ctx, type, from, count, capacity) ((type *)arena_copy(ctx, from, count, capacity, sizeof(type)))

void *arena_take(context *ctx, arena *from, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_take_unset(context *ctx, arena *from, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(context *ctx, const void *from, size_t count, size_t capacity, size_t size)
    __attribute__((returns_nonnull));
scratch_mark scratch_begin(const context *ctx);
void scratch_rewind(context *ctx, scratch_mark mark);

#define PUSH(ctx, list)                                                                                    \
    ((list).items = list_reserve(ctx, (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
     &(list).items[(list).count++])

void *list_reserve(context *ctx, void *items, uint32_t count, uint32_t *capacity, size_t size)
    __attribute__((returns_nonnull));

#endif

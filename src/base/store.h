/* The memory that a context and its workers share. It comes from the host in large regions, and goes to the arenas
 * lowest first: touching a page for the first time costs more than most stages then spend on it, so what one stage
 * gives back should be what the next one gets. */
#ifndef SINEW_BASE_STORE_H
#define SINEW_BASE_STORE_H

#include "base/context.h"

enum { STORE_ALIGNMENT = 64 };

/* Straight from the host's hooks, or from malloc where it has none. */
void *host_allocate(const sinew_host *host, size_t size);
void host_release(const sinew_host *host, void *memory);

typedef struct extent {
    struct store_region *region;
    uint8_t *start;
    size_t size;
    bool over_limit;
} extent;

/* At least `size` bytes, not zeroed; `start` is NULL if there are none, or if they would pass `most_bytes`. */
extent store_take(context *ctx, size_t size);
void store_give_back(context *ctx, extent taken);

/* Has the system map the store's first `size` bytes, so that other threads will not wait for them page by page.
 * Only worth a thread that would otherwise be idle. */
void store_prepare(context *ctx, size_t size);

/* Only for when no job is running. The first releases the regions that hold nothing, and the second all. */
void store_trim(context *ctx);
void store_close(context *ctx);

#endif

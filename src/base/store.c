#include "base/store.h"

#include "base/os_crew.h"
#include "base/poison.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Only the touched part of a region from malloc is real, but a host may well count all that it lends. */
enum { FIRST_REGION_BYTES = 1 << 19, HOST_REGION_BYTES = 1 << 21, OWN_REGION_BYTES = 30 << 20 };
enum { GRAIN = 1 << 12, PREPARING_STEP = 1 << 18 };

/* Stands at the start of the free memory that it describes. */
typedef struct gap {
    struct gap *next; /* higher */
    size_t size;
} gap;

typedef struct store_region {
    struct store_region *next; /* later */
    uint8_t *start;
    size_t size, prepared;
    gap *gaps;
} store_region;

/* Stands at the start of the host's first block. */
typedef struct store {
    store_region first;
    atomic_bool busy;
} store;

enum { REGION_OVERHEAD = sizeof(store) + STORE_ALIGNMENT };

void *host_allocate(const sinew_host *host, size_t size)
{
    return host->allocate ? host->allocate(host->user, size) : malloc(size);
}

void host_release(const sinew_host *host, void *memory)
{
    if (host->release)
        host->release(host->user, memory);
    else
        free(memory);
}

static void lock(store *of)
{
    while (atomic_exchange_explicit(&of->busy, true, memory_order_acquire))
        os_yield();
}

static void unlock(store *of)
{
    atomic_store_explicit(&of->busy, false, memory_order_release);
}

static gap *gap_at(uint8_t *start, size_t size, gap *next)
{
    gap *made = (gap *)start;
    ASAN_UNPOISON_MEMORY_REGION(made, sizeof *made);
    *made = (gap){next, size};
    return made;
}

static store_region *region_make(const context *ctx, size_t size)
{
    size_t whole = REGION_OVERHEAD + size;
    store_region *made = host_allocate(&ctx->host, whole);
    if (!made)
        return NULL;
    uint8_t *start = (uint8_t *)made + sizeof(store);
    start += (STORE_ALIGNMENT - (uintptr_t)start % STORE_ALIGNMENT) % STORE_ALIGNMENT;
    ASAN_POISON_MEMORY_REGION(start, size);
    *made = (store_region){NULL, start, size, 0, gap_at(start, size, NULL)};
    return made;
}

static void region_release(const context *ctx, store_region *region)
{
    ASAN_UNPOISON_MEMORY_REGION(region->start, region->size);
    host_release(&ctx->host, region);
}

static size_t bytes_left(const context *ctx)
{
    size_t held = 0;
    for (const store_region *region = &ctx->store->first; region; region = region->next)
        held += REGION_OVERHEAD + region->size;
    held += REGION_OVERHEAD;
    return !ctx->most_bytes ? SIZE_MAX : ctx->most_bytes > held ? (ctx->most_bytes - held) / GRAIN * GRAIN : 0;
}

/* The region after this one, which is added with room for `size` bytes if there is none. NULL if that fails. */
static store_region *region_after(const context *ctx, store_region *region, size_t size)
{
    if (region->next)
        return region->next;
    size_t usual = ctx->host.allocate ? HOST_REGION_BYTES : OWN_REGION_BYTES, left = bytes_left(ctx);
    usual = usual < left ? usual : left;
    return region->next = size > left ? NULL : region_make(ctx, size > usual ? size : usual);
}

static extent take_from(store_region *region, size_t size)
{
    for (gap **link = &region->gaps; *link; link = &(*link)->next) {
        gap *found = *link;
        if (found->size < size)
            continue;
        *link = found->size > size ? gap_at((uint8_t *)found + size, found->size - size, found->next) : found->next;
        return (extent){region, (uint8_t *)found, size};
    }
    return (extent){0};
}

extent store_take(context *ctx, size_t size)
{
    extent taken = {0};
    if (!ctx->store) {
        ctx->store = (store *)region_make(ctx, FIRST_REGION_BYTES);
        if (!ctx->store)
            return taken;
        atomic_init(&ctx->store->busy, false);
    }
    size = (size + GRAIN - 1) / GRAIN * GRAIN;
    lock(ctx->store);
    for (store_region *region = &ctx->store->first; region; region = region_after(ctx, region, size)) {
        taken = take_from(region, size);
        if (taken.start)
            break;
    }
    taken.over_limit = !taken.start && size > bytes_left(ctx);
    unlock(ctx->store);
    return taken;
}

static void join_next(gap *low)
{
    if ((uint8_t *)low + low->size == (uint8_t *)low->next)
        *low = (gap){low->next->next, low->size + low->next->size};
}

void store_give_back(context *ctx, extent taken)
{
    ASAN_POISON_MEMORY_REGION(taken.start, taken.size);
    lock(ctx->store);
    gap *below = NULL, **link = &taken.region->gaps;
    for (; *link && (uint8_t *)*link < taken.start; link = &below->next)
        below = *link;
    *link = gap_at(taken.start, taken.size, *link);
    join_next(*link);
    if (below)
        join_next(below);
    unlock(ctx->store);
}

void store_prepare(context *ctx, size_t size)
{
    for (store_region *region = ctx->host.allocate || !ctx->store ? NULL : &ctx->store->first; region;) {
        size_t wanted = size < region->size ? size : region->size;
        for (; region->prepared + PREPARING_STEP <= wanted; region->prepared += PREPARING_STEP)
            os_memory_prepare(region->start + region->prepared, PREPARING_STEP);
        size -= wanted;
        lock(ctx->store);
        region = size ? region_after(ctx, region, size) : NULL;
        unlock(ctx->store);
    }
}

void store_trim(context *ctx)
{
    for (store_region *before = ctx->store ? &ctx->store->first : NULL; before && before->next;) {
        store_region *region = before->next;
        if (region->gaps && region->gaps->size == region->size) {
            before->next = region->next;
            region_release(ctx, region);
        } else {
            before = region;
        }
    }
}

void store_close(context *ctx)
{
    store_region *region = ctx->store ? &ctx->store->first : NULL;
    const context owner = *ctx; /* the context may itself lie in the store */
    ctx->store = NULL;
    while (region) {
        store_region *next = region->next;
        region_release(&owner, region);
        region = next;
    }
}

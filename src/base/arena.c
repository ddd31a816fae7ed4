/* The calls behind NEW, TEMP and PUSH. An arena is a stack of chunks from the context's store. */
#include "base/context.h"

#include "base/poison.h"
#include "base/store.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 17, ALIGNMENT = STORE_ALIGNMENT, BYTES_BETWEEN_CANCELS = 1 << 22 };

/* Its memory follows, at the next aligned place. */
typedef struct arena_chunk {
    struct arena_chunk *next;
    struct store_region *region;
    size_t capacity, offset;
} arena_chunk;

static uint8_t *chunk_memory(arena_chunk *chunk)
{
    return (uint8_t *)chunk + ALIGNMENT;
}

static _Noreturn void fail_for_memory(context *ctx)
{
    fail_again(ctx, SINEW_MACHINE_FAILED,
               &(sinew_finding){.severity = SINEW_SEVERITY_ERROR,
                                .code = "machine.memory",
                                .message = "out of memory; lower the triangle or texture budget, or free some memory"});
}

static arena_chunk *add_chunk(context *ctx, arena *to, size_t size)
{
    context_heed_cancel(ctx);
    extent taken = store_take(ctx, ALIGNMENT + size > CHUNK_BYTES ? ALIGNMENT + size : CHUNK_BYTES);
    if (taken.over_limit)
        fail_again(ctx, SINEW_BAD_INPUT,
                   &(sinew_finding){.code = "limit.memory",
                                    .message = "this needs more memory than is allowed; use fewer triangles, texels or "
                                               "frames, or raise the limit (--unlimited, or options.most_mebibytes)",
                                    .limit = (double)(ctx->most_bytes >> 20)});
    if (!taken.start)
        fail_for_memory(ctx);
    arena_chunk *chunk = (arena_chunk *)taken.start;
    ASAN_UNPOISON_MEMORY_REGION(chunk, sizeof *chunk);
    *chunk = (arena_chunk){to->used, taken.region, taken.size - ALIGNMENT, 0};
    to->used = chunk;
    return chunk;
}

void *arena_take_unset(context *ctx, arena *from, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 4)
        fail_for_memory(ctx);
    size_t alignment = total >= ALIGNMENT ? ALIGNMENT : 8;
    arena_chunk *chunk = from->used;
    size_t start = chunk ? (chunk->offset + alignment - 1) & ~(alignment - 1) : 0;
    if (!chunk || start + total + GUARD_BYTES > chunk->capacity) {
        chunk = add_chunk(ctx, from, total + GUARD_BYTES);
        start = 0;
    }
    chunk->offset = start + total + GUARD_BYTES;
    uint8_t *memory = chunk_memory(chunk) + start;
    ASAN_UNPOISON_MEMORY_REGION(memory, total);
    return memory;
}

/* With zeros, for NULL. Fresh pages are slow to touch, so a large array is filled in steps. */
static void fill(context *ctx, uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t done = 0; done < size; done += BYTES_BETWEEN_CANCELS) {
        size_t step = size - done < BYTES_BETWEEN_CANCELS ? size - done : BYTES_BETWEEN_CANCELS;
        if (done)
            context_heed_cancel(ctx);
        if (from)
            memcpy(to + done, from + done, step);
        else
            memset(to + done, 0, step);
    }
}

void *arena_take(context *ctx, arena *from, size_t count, size_t size)
{
    uint8_t *memory = arena_take_unset(ctx, from, count, size);
    fill(ctx, memory, NULL, count * size);
    return memory;
}

void *arena_copy(context *ctx, const void *from, size_t count, size_t capacity, size_t size)
{
    uint8_t *copy = arena_take_unset(ctx, &ctx->kept, capacity, size);
    fill(ctx, copy, from, count * size);
    fill(ctx, copy + count * size, NULL, (capacity - count) * size);
    return copy;
}

scratch_mark scratch_begin(const context *ctx)
{
    return (scratch_mark){ctx->scratch.used, ctx->scratch.used ? ctx->scratch.used->offset : 0};
}

/* Gives back the chunks that were added after `last`. */
static void give_back_chunks(context *ctx, arena *from, const arena_chunk *last)
{
    while (from->used != last) {
        arena_chunk *chunk = from->used;
        from->used = chunk->next;
        store_give_back(ctx, (extent){chunk->region, (uint8_t *)chunk, ALIGNMENT + chunk->capacity});
    }
}

void scratch_rewind(context *ctx, scratch_mark mark)
{
    give_back_chunks(ctx, &ctx->scratch, mark.chunk);
    if (mark.chunk) {
        ASAN_POISON_MEMORY_REGION(chunk_memory(mark.chunk) + mark.offset, mark.chunk->offset - mark.offset);
        mark.chunk->offset = mark.offset;
    }
}

void *list_reserve(context *ctx, void *items, uint32_t count, uint32_t *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    if (count > UINT32_MAX / 4)
        fail_for_memory(ctx);
    uint32_t wider = count < 4 ? 8 : 2 * count;
    void *moved = arena_copy(ctx, items, items ? count : 0, wider, size);
    *capacity = wider;
    return moved;
}

#include "base/context.h"

#include "base/os.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SEPARATE_ALLOCATIONS 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(SEPARATE_ALLOCATIONS)
#define SEPARATE_ALLOCATIONS 1
#endif

#ifdef SEPARATE_ALLOCATIONS
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 32 }; /* lets the sanitizer see overruns inside a chunk */
#else
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)0)
enum { GUARD_BYTES = 0 };
#endif

enum { CHUNK_BYTES = 1 << 20, ALIGNMENT = 64, MOST_THREADS = 64 };

typedef struct arena_chunk {
    struct arena_chunk *next;
    size_t capacity, offset;
} arena_chunk;

static uint8_t *chunk_memory(arena_chunk *chunk)
{
    uint8_t *start = (uint8_t *)(chunk + 1);
    return start + (ALIGNMENT - (uintptr_t)start % ALIGNMENT) % ALIGNMENT;
}

static void release_chunks(const context *ctx, arena_chunk *chunk)
{
    while (chunk) {
        arena_chunk *next = chunk->next;
        ASAN_UNPOISON_MEMORY_REGION(chunk_memory(chunk), chunk->capacity);
        if (ctx->host.release)
            ctx->host.release(ctx->host.user, chunk);
        else
            free(chunk);
        chunk = next;
    }
}

static void release_arena(const context *ctx, arena *memory)
{
    release_chunks(ctx, memory->used);
    release_chunks(ctx, memory->spare);
    *memory = (arena){0};
}

void context_open(context *ctx, const sinew_host *host, uint32_t threads)
{
    *ctx = (context){.threads = threads ? threads : os_core_count()};
    if (ctx->threads > MOST_THREADS)
        ctx->threads = MOST_THREADS;
    if (host)
        memcpy(&ctx->host, host, host->size < sizeof *host ? host->size : sizeof *host);
    if (!ctx->host.allocate || !ctx->host.release) {
        ctx->host.allocate = NULL;
        ctx->host.release = NULL;
    }
}

void context_trim(context *ctx)
{
    for (uint32_t i = 0; ctx->workers && i <= ctx->threads; i++)
        release_arena(ctx, &ctx->workers[i].scratch);
    release_arena(ctx, &ctx->scratch);
}

void context_close(context *ctx)
{
    context_trim(ctx);
    for (uint32_t i = 0; ctx->workers && i <= ctx->threads; i++)
        release_arena(ctx, &ctx->workers[i].kept);
    release_arena(ctx, &ctx->kept);
    ctx->workers = NULL;
}

bool context_try(context *ctx, void (*work)(context *ctx, void *data), void *data)
{
    jmp_buf escape;
    jmp_buf *const outer = ctx->escape;
    ctx->escape = &escape;
    if (setjmp(escape)) {
        ctx->escape = outer;
        return false;
    }
    work(ctx, data);
    ctx->escape = outer;
    return true;
}

void fail_again(context *ctx, sinew_status status, const sinew_finding *failure)
{
    ctx->status = status;
    ctx->failure = *failure;
    longjmp(*ctx->escape, 1);
}

static sinew_finding finding_at(sinew_severity severity, place where, const char *code, const char *message)
{
    return (sinew_finding){.severity = severity,
                           .code = code,
                           .message = message,
                           .file = where.file,
                           .line = where.line,
                           .column = where.column};
}

void fail(context *ctx, place where, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sinew_finding failure = finding_at(SINEW_ERROR, where, code, text_format_list(ctx, format, arguments));
    va_end(arguments);
    fail_again(ctx, SINEW_BAD_INPUT, &failure);
}

void fail_machine(context *ctx, place where, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sinew_finding failure = finding_at(SINEW_ERROR, where, code, text_format_list(ctx, format, arguments));
    va_end(arguments);
    fail_again(ctx, SINEW_MACHINE_FAILED, &failure);
}

sinew_finding *report(context *ctx, sinew_severity severity, place where, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sinew_finding finding = finding_at(severity, where, code, text_format_list(ctx, format, arguments));
    va_end(arguments);
    ctx->findings = list_reserve(ctx, ctx->findings, ctx->finding_count, &ctx->finding_capacity, sizeof finding);
    ctx->findings[ctx->finding_count] = finding;
    if (severity == SINEW_FAILED_CHECK && ctx->status == SINEW_OK)
        ctx->status = SINEW_CHECK_FAILED;
    return &ctx->findings[ctx->finding_count++];
}

static _Noreturn void fail_for_memory(context *ctx)
{
    sinew_finding failure = finding_at(SINEW_ERROR, NOWHERE, "machine.memory",
                                       "out of memory; lower the triangle or texture budget, or free some memory");
    fail_again(ctx, SINEW_MACHINE_FAILED, &failure);
}

/* Spare chunks come first: memory that was touched before costs no page faults. */
static arena_chunk *add_chunk(context *ctx, arena *to, size_t size)
{
    arena_chunk **best = NULL;
    for (arena_chunk **link = &to->spare; *link; link = &(*link)->next)
        if ((*link)->capacity >= size && (!best || (*link)->capacity < (*best)->capacity))
            best = link;
    arena_chunk *chunk = best ? *best : NULL;
    if (chunk) {
        *best = chunk->next;
    } else {
        size_t capacity = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        size_t whole = sizeof *chunk + ALIGNMENT + capacity;
        chunk = ctx->host.allocate ? ctx->host.allocate(ctx->host.user, whole) : malloc(whole);
        if (!chunk)
            fail_for_memory(ctx);
        chunk->capacity = capacity;
        ASAN_POISON_MEMORY_REGION(chunk_memory(chunk), capacity);
    }
    chunk->offset = 0;
    chunk->next = to->used;
    to->used = chunk;
    return chunk;
}

void *arena_take(context *ctx, arena *from, size_t count, size_t size)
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
    return memset(memory, 0, total);
}

void *arena_copy(context *ctx, const void *from, size_t count, size_t capacity, size_t size)
{
    void *copy = arena_take(ctx, &ctx->kept, capacity, size);
    return count ? memcpy(copy, from, count * size) : copy;
}

scratch_mark scratch_begin(const context *ctx)
{
    return (scratch_mark){ctx->scratch.used, ctx->scratch.used ? ctx->scratch.used->offset : 0};
}

void scratch_rewind(context *ctx, scratch_mark mark)
{
    arena *scratch = &ctx->scratch;
    while (scratch->used != mark.chunk) {
        arena_chunk *chunk = scratch->used;
        ASAN_POISON_MEMORY_REGION(chunk_memory(chunk), chunk->offset);
        scratch->used = chunk->next;
        chunk->next = scratch->spare;
        scratch->spare = chunk;
    }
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

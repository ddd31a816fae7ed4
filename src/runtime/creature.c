#include "runtime/creature.h"

#include "base/text.h"
#include "io/asset_io.h"
#include "runtime/loading.h"

_Static_assert(sizeof(transform) == sizeof(sinew_transform), "frames are shown to the host as they are kept");

typedef struct keeping {
    size_t count, size;
    void *taken;
} keeping;

static void take(context *memory, void *data)
{
    keeping *asked = data;
    asked->taken = arena_take(memory, &memory->kept, asked->count, asked->size);
}

void *creature_keep(context *ctx, context *memory, size_t count, size_t size)
{
    keeping asked = {count, size};
    if (!context_try(memory, take, &asked))
        fail_again(ctx, memory->status, &memory->failure);
    return asked.taken;
}

static void begin(context *memory, void *data)
{
    *(sinew_creature **)data = NEW(memory, sinew_creature, 1);
}

const char *creature_keep_text(context *ctx, sinew_creature *in, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(KEEP(ctx, in, char, size), text, size);
}

void *load_copy(const loading *work, const void *from, size_t size)
{
    enum { BYTES_AT_ONCE = 1 << 18 };
    uint8_t *kept = KEEP(work->ctx, work->made, uint8_t, size);
    for (size_t done = 0; done < size; done += BYTES_AT_ONCE) {
        context_heed_cancel(work->ctx);
        memcpy(kept + done, (const uint8_t *)from + done, size - done < BYTES_AT_ONCE ? size - done : BYTES_AT_ONCE);
    }
    return kept;
}

void creature_load(context *ctx, bytes glb, const char *path, sinew_creature **made)
{
    asset *from = asset_read(ctx, glb, path);
    context memory;
    context_open(&memory, &ctx->host, 1);
    if (!context_try(&memory, begin, made)) {
        context_close(&memory);
        fail_again(ctx, memory.status, &memory.failure);
    }
    sinew_creature *creature = *made;
    *creature = (sinew_creature){.memory = memory, .hips = NONE, .idle = NONE};
    loading work = {ctx, from, creature, {path, 0, 0}};
    load_refuse_large(&work);
    asset_migrate(ctx, from);
    load_skeleton(&work);
    load_looks(&work);
    load_clips(&work);
    if (from->shortfall.code)
        report(ctx, from->shortfall.severity, work.at, from->shortfall.code, "%s", from->shortfall.message);
    measure_body(ctx, creature);
    measure_gaits(&work);
    load_graph(&work);
    measure_flesh(ctx, creature);
}

void creature_release(sinew_creature *which)
{
    context memory = which->memory;
    context_close(&memory);
}

uint32_t creature_find_clip(const sinew_creature *in, const char *name)
{
    for (uint32_t c = 0; c < in->clip_count; c++)
        if (text_equal(in->clips[c].shown.name, name))
            return c;
    return NONE;
}

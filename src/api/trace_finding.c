#include "api/compilation.h"
#include "base/text.h"

void compilation_trace_finding(context *ctx, const compilation *from, sinew_finding *finding)
{
    const borrowings *borrowed = &from->spec.borrowed;
    place at = {finding->file, finding->line, finding->column};
    if (!place_is_built_in(at))
        return;
    /* A file is asked for before any that it asks for. */
    for (uint32_t i = borrowed->count; i-- > 0;)
        if (text_equal(borrowed->items[i].file, at.file))
            at = borrowed->items[i].asked_at;
    if (!at.file || place_is_built_in(at))
        at = (place){from->spec.path, 0, 0};
    finding->message = text_format(ctx, "%s (from %s:%u)", finding->message, finding->file, finding->line);
    finding->file = at.file;
    finding->line = at.line;
    finding->column = at.column;
}

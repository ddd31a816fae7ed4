#include "support/reading.h"

#include "support/testing.h"

const char *replaced(context *ctx, const char *text, const char *old, const char *with)
{
    buffer out = {0};
    assert_contains(text, old);
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add(ctx, &out, text, (size_t)(found - text));
        buffer_add_text(ctx, &out, with);
    }
    buffer_add_text(ctx, &out, text);
    return buffer_text(&out);
}

int cancel_at_the_tenth_asking(void *asked)
{
    return ++*(uint32_t *)asked == 10;
}

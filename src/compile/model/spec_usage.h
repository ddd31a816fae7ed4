/* Which of the keys that a user wrote came to nothing.
 *
 * The reader gives every record and key a node. A stage that ignores or caps one marks it, with the reason and the
 * mend, and usage_report warns. One written value can reach several records, through `like` or a file that is read
 * twice; it is reported only if it is marked in all of them. */
#ifndef SINEW_MODEL_SPEC_USAGE_H
#define SINEW_MODEL_SPEC_USAGE_H

#include "compile/model/spec_records.h"

typedef enum usage_mark {
    USAGE_FULL,
    USAGE_IGNORED,  /* because of its own record's other keys, and so on any creature */
    USAGE_UNNEEDED, /* by this creature, though another that shares the file may use it */
    USAGE_CAPPED,
    USAGE_THWARTED, /* it changes the creature, but what it describes cannot be made */
    USAGE_PARTIAL   /* some of its list is not read */
} usage_mark;

typedef struct usage {
    const char *name; /* NULL for a whole file */
    place at;
    struct usage *holder, *first, *last, *next;
    usage_mark mark;
    const char *why;
    bool by_user;       /* not built in, nor made from balls */
    bool is_new;        /* a record that was merged over no other */
    bool is_model;      /* a record that another is like */
    bool removes;       /* a null that took something away */
    bool holds_entries; /* a map */
    bool told;
} usage;

/* Makes `member` the last of `holder`'s. */
void usage_attach(usage *holder, usage *member);

/* `keys` is names with a space between, and those not written are passed over; NULL means the whole record.
 * `why` reads "cause; mend". The first mark of a key stands. Not for use in jobs. */
void usage_mark_keys(const origin *of, const char *keys, usage_mark mark, const char *why);
/* For a record that the keys in `causes` switch off: marks its other keys, or all of it if it is new. */
void usage_mark_rest(const origin *of, const char *causes, usage_mark mark, const char *why);

/* Warns of what was marked since the last call. `all` holds `creature`, which was read from `path`, and the clip,
 * manner and `more` files. A file that the creature extends may serve others, so only USAGE_IGNORED counts there. */
void usage_report(context *ctx, usage *all, const usage *creature, const char *path);

#endif

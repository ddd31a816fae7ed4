/* The lines, words and names of OBJ and MTL files. */
#ifndef SINEW_IO_OBJ_TEXT_H
#define SINEW_IO_OBJ_TEXT_H

#include "base/context.h"

typedef struct obj_word {
    const char *start, *end; /* equal at the end of a statement */
} obj_word;

typedef struct obj_text {
    context *ctx;
    const char *path, *start, *at, *end;
    uint32_t words; /* taken so far */
} obj_text;

obj_text obj_text_open(context *ctx, bytes file, const char *path);
/* Takes time in proportion to the text before it. */
place obj_place(const obj_text *text, const char *where);
/* Passes the rest of this statement, and gives the first word of the next; an empty one at the end of the file. */
obj_word obj_next_statement(obj_text *text);
obj_word obj_next_word(obj_text *text);
/* The rest of the statement, which may hold blanks, as UTF-8 and without quotes round it. */
const char *obj_rest(obj_text *text);
/* `wanted` is in lower case, and the word may be in any. */
bool obj_word_is(obj_word word, const char *wanted);
/* False unless the whole word is a number that a float holds with room to spare. */
bool obj_number(obj_word word, float *value);
/* Its start, fit for a message. */
const char *obj_shown(context *ctx, obj_word word);

static inline bool obj_is_empty(obj_word word)
{
    return word.start == word.end;
}

/* Numbers names in the order in which they first come. Starts zeroed. */
typedef struct obj_names {
    LIST(const char *) list;
    uint32_t *slots;
} obj_names;

/* Fails at the text's place if there are too many; `what` is their plural. */
uint32_t obj_name_index(const obj_text *text, obj_names *names, const char *name, const char *what);

#endif

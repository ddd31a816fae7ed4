#include "io/obj_text.h"

#include "base/file.h"
#include "base/text.h"
#include "io/obj.h"

#include <math.h>

enum { LONGEST_NUMBER = 64, SHOWN_LETTERS = 40, LONGEST_NAME = 1024, NAME_SLOTS = 4 * OBJ_MOST_NAMES };
static const double LARGEST_NUMBER = 1e12; /* its cube still fits a float */

obj_text obj_text_open(context *ctx, bytes file, const char *path)
{
    bytes text = file.size ? file_as_utf8(ctx, file) : file;
    const char *start = text.size ? (const char *)text.data : "";
    return (obj_text){ctx, path, start, start, start + text.size};
}

place obj_place(const obj_text *text, const char *where)
{
    place found = {text->path, 1, 1};
    for (const char *at = text->start; at < where; at++) {
        bool breaks = *at == '\n' || (*at == '\r' && (at + 1 == text->end || at[1] != '\n'));
        found.line += breaks;
        found.column = breaks ? 1 : found.column + ((uint8_t)*at >> 6 != 2);
    }
    return found;
}

static bool ends_line(const obj_text *text, const char *at)
{
    return at == text->end || *at == '\n' || *at == '\r';
}

/* A backslash at the end of a line joins the next to it. Gives the length of both, or 0. */
static size_t join_size(const obj_text *text, const char *backslash)
{
    const char *at = backslash + 1;
    while (at < text->end && (*at == ' ' || *at == '\t'))
        at++;
    if (!ends_line(text, at))
        return 0;
    at += at < text->end && *at == '\r';
    at += at < text->end && *at == '\n';
    return (size_t)(at - backslash);
}

/* The length of the blank at `at`, or 0. Text pasted from a web page has no-break spaces, and files that were joined
 * have a BOM in the middle. */
static size_t blank_size(const obj_text *text, const char *at)
{
    if (ends_line(text, at))
        return 0;
    if ((uint8_t)*at <= ' ')
        return 1;
    if (*at == '\\')
        return join_size(text, at);
    if (*at == '\xef')
        return text->end - at > 2 && at[1] == '\xbb' && at[2] == '\xbf' ? 3 : 0;
    return *at == '\xc2' && at + 1 < text->end && at[1] == '\xa0' ? 2 : 0;
}

static void skip_blanks(obj_text *text)
{
    for (size_t size; (size = blank_size(text, text->at)) != 0;)
        text->at += size;
}

/* `is_name` lets a word start with #, as in a colour's name. */
static obj_word take_word(obj_text *text, bool is_name)
{
    context_heed_cancel_at(text->ctx, ++text->words);
    skip_blanks(text);
    if (!is_name && text->at < text->end && *text->at == '#')
        while (!ends_line(text, text->at))
            text->at++;
    obj_word found = {text->at};
    while (!ends_line(text, text->at) && !blank_size(text, text->at) && (is_name || *text->at != '#'))
        text->at++;
    found.end = text->at;
    return found;
}

obj_word obj_next_word(obj_text *text)
{
    return take_word(text, false);
}

obj_word obj_next_statement(obj_text *text)
{
    if (text->words)
        while (!obj_is_empty(obj_next_word(text))) {
        }
    for (;; text->at++) {
        obj_word first = obj_next_word(text);
        if (!obj_is_empty(first) || text->at == text->end)
            return first;
    }
}

const char *obj_rest(obj_text *text)
{
    obj_word all = take_word(text, true);
    /* 3ds Max names its materials "Material #25", so only a # that stands alone starts a comment. */
    for (obj_word next = all; !obj_is_empty(next); next = take_word(text, true)) {
        if (obj_word_is(next, "#")) {
            all.end = next.start == all.start ? all.start : all.end;
            text->at = next.start;
            break;
        }
        all.end = next.end;
    }
    if (all.end - all.start > LONGEST_NAME)
        fail(text->ctx, obj_place(text, all.start), "limit.name", "this name is over %d bytes long; shorten it",
             LONGEST_NAME);
    if (all.end - all.start > 1 && *all.start == '"' && all.end[-1] == '"')
        all = (obj_word){all.start + 1, all.end - 1};
    buffer name = {0};
    while (all.start < all.end)
        all.start += buffer_add_utf8_or_latin1(text->ctx, &name, all.start, all.end);
    return text_printable(text->ctx, buffer_text(&name));
}

bool obj_word_is(obj_word word, const char *wanted)
{
    for (; word.start < word.end && *wanted; word.start++, wanted++)
        if ((*word.start >= 'A' && *word.start <= 'Z' ? *word.start + 'a' - 'A' : *word.start) != *wanted)
            return false;
    return word.start == word.end && !*wanted;
}

bool obj_number(obj_word word, float *value)
{
    double read = 0;
    if (number_parse(word.start, word.end, &read) != word.end) {
        /* Numbers are parted by blanks, so a lone comma can only be a decimal one, as some locales write it. */
        char copy[LONGEST_NUMBER];
        size_t length = (size_t)(word.end - word.start);
        const char *comma = memchr(word.start, ',', length);
        if (!comma || length > sizeof copy)
            return false;
        memcpy(copy, word.start, length);
        copy[comma - word.start] = '.';
        if (number_parse(copy, copy + length, &read) != copy + length)
            return false;
    }
    if (!(fabs(read) <= LARGEST_NUMBER))
        return false;
    *value = (float)read;
    return true;
}

const char *obj_shown(context *ctx, obj_word word)
{
    const char *end = word.start;
    while (end < word.end && end - word.start < SHOWN_LETTERS && text_character_size(end, word.end))
        end += text_character_size(end, word.end);
    return text_printable(ctx, text_copy(ctx, word.start, (size_t)(end - word.start)));
}

uint32_t obj_name_index(const obj_text *text, obj_names *names, const char *name, const char *what)
{
    if (!names->slots)
        names->slots = NEW(text->ctx, uint32_t, NAME_SLOTS);
    uint32_t slot = 0;
    for (const char *at = name; *at; at++)
        slot = (slot ^ (uint8_t)*at) * 16777619U;
    for (slot %= NAME_SLOTS; names->slots[slot]; slot = (slot + 1) % NAME_SLOTS)
        if (text_equal(names->list.items[names->slots[slot] - 1], name))
            return names->slots[slot] - 1;
    if (names->list.count == OBJ_MOST_NAMES)
        fail(text->ctx, obj_place(text, text->at), "limit.names",
             "this file has over %d %s; join some, or export the creature alone", OBJ_MOST_NAMES, what);
    *PUSH(text->ctx, names->list) = name;
    names->slots[slot] = names->list.count;
    return names->list.count - 1;
}

/* A text record is `Name: value, value { children }`, and an array is `Name: *3 { a: 1,2,3 }`. Line ends mean nothing,
 * except that they end a comment, which starts with a semicolon. */
#include "io/fbx_records.h"

#include <math.h>

enum { LONGEST_WORD = 512, BYTES_A_STEP = 32, NEWEST_CONCEIVABLE_VERSION = 99999 };

typedef enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_WORD, TOKEN_QUOTED, TOKEN_OPEN, TOKEN_CLOSE } token_kind;

typedef struct token {
    token_kind kind;
    const uint8_t *start;
    bytes text; /* without its quotes or colon */
} token;

typedef struct parser {
    fbx_file *file;
    bytes rest;
    token next;
} parser;

/* Commas go with the blanks: writers put them before, after and in place of values. */
static const uint8_t *skip_blanks(fbx_file *file, const uint8_t *at, const uint8_t *end)
{
    bool in_comment = false;
    for (size_t skipped = 1; at < end; at++, skipped++) {
        in_comment = *at == ';' || (in_comment && *at != '\n' && *at != '\r');
        if (!in_comment && *at > ' ' && *at != ',')
            break;
        if (skipped % BYTES_A_STEP == 0)
            fbx_spend(file, 1);
    }
    return at;
}

static bool ends_word(uint8_t c)
{
    return c <= ' ' || c == ',' || c == ':' || c == ';' || c == '{' || c == '}' || c == '"';
}

static token take_token(fbx_file *file, bytes *from)
{
    const uint8_t *end = from->data + from->size, *start = skip_blanks(file, from->data, end), *at = start;
    token found = {TOKEN_END, start, {start, 0}};
    if (at < end && (*at == '{' || *at == '}')) {
        found.kind = *at++ == '{' ? TOKEN_OPEN : TOKEN_CLOSE;
    } else if (at < end && *at == '"') {
        at = memchr(start + 1, '"', (size_t)(end - start - 1));
        if (!at)
            fbx_fail_cut_off(file);
        found = (token){TOKEN_QUOTED, start, {start + 1, (size_t)(at - start - 1)}};
        at++;
    } else if (at < end) {
        for (; at < end && !ends_word(*at); at++)
            if (at - start > LONGEST_WORD)
                fbx_fail_damaged(file, start, "this is no name or number");
        found.text.size = (size_t)(at - start);
        found.kind = at < end && *at == ':' ? TOKEN_NAME : TOKEN_WORD;
        at += found.kind == TOKEN_NAME;
    }
    fbx_spend(file, 1 + found.text.size / BYTES_A_STEP);
    *from = (bytes){at, (size_t)(end - at)};
    return found;
}

static uint64_t parse_whole(bytes word)
{
    bool negative = word.data[0] == '-';
    uint64_t whole = 0;
    for (size_t i = negative; i < word.size && word.data[i] >= '0' && word.data[i] <= '9'; i++)
        whole = 10 * whole + (word.data[i] - '0');
    return negative ? 0 - whole : whole;
}

fbx_value fbx_text_take_value(fbx_file *file, bytes *values)
{
    token found = take_token(file, values);
    if (found.kind != TOKEN_WORD)
        return (fbx_value){found.kind == TOKEN_QUOTED ? FBX_TEXT : FBX_NO_VALUE, .text = found.text};
    bool is_array = found.text.data[0] == '*';
    const char *start = (const char *)found.text.data + is_array, *end = start + found.text.size - is_array;
    fbx_value read = {is_array ? FBX_ARRAY : FBX_NUMBER, .whole = parse_whole(found.text), .text = found.text};
    /* Each C library spells NaN and infinity in its own way, so any other word counts as NaN where a number is due. */
    if (number_parse(start, end, &read.number) != end)
        read.number = NAN;
    return read;
}

void fbx_text_unpack(fbx_file *file, const fbx_record *record, double *into, uint32_t count)
{
    const fbx_record *items = fbx_child(file, record, "a");
    bytes rest = items ? items->values : (bytes){0};
    for (uint32_t i = 0; i < count; i++) {
        fbx_value item = fbx_take_value(file, &rest);
        if (item.kind != FBX_NUMBER)
            fbx_fail_damaged(file, record->name.data, "an array is shorter than it says");
        into[i] = item.number;
    }
    if (rest.size)
        fbx_fail_damaged(file, record->name.data, "an array is longer than it says");
}

static void advance(parser *p)
{
    p->next = take_token(p->file, &p->rest);
}

static const fbx_record *parse_list(parser *p, uint32_t depth);

static fbx_record *parse_record(parser *p, uint32_t depth)
{
    fbx_record *record = fbx_add_record(p->file, p->next.start, depth);
    record->name = p->next.text;
    record->values.data = p->rest.data;
    for (advance(p); p->next.kind == TOKEN_WORD || p->next.kind == TOKEN_QUOTED; advance(p))
        record->values.size = (size_t)(p->rest.data - record->values.data);
    if (p->next.kind == TOKEN_END && !record->values.size)
        fbx_fail_cut_off(p->file);
    if (p->next.kind == TOKEN_OPEN) {
        advance(p);
        record->child = parse_list(p, depth + 1);
        advance(p);
    }
    return record;
}

/* Stops at the brace that closes the list, or at the end of the file. */
static const fbx_record *parse_list(parser *p, uint32_t depth)
{
    const fbx_record *first = NULL, **link = &first;
    while (p->next.kind == TOKEN_NAME) {
        fbx_record *record = parse_record(p, depth);
        *link = record;
        link = &record->next;
    }
    if (p->next.kind == (depth ? TOKEN_CLOSE : TOKEN_END))
        return first;
    if (!p->rest.size && p->next.kind != TOKEN_CLOSE && (depth || first))
        fbx_fail_cut_off(p->file);
    fbx_fail_damaged(p->file, p->next.start, "a name and a colon should be here");
}

void fbx_text_parse(fbx_file *file)
{
    if (!file->data.size)
        fbx_fail_cut_off(file);
    parser p = {file, file->data};
    advance(&p);
    const fbx_record root = {.child = parse_list(&p, 0)};
    if (!root.child)
        fbx_fail_cut_off(file);
    fbx_value version =
        fbx_value_at(file, fbx_child(file, fbx_child(file, &root, "FBXHeaderExtension"), "FBXVersion"), 0);
    if (!version.whole || version.whole > NEWEST_CONCEIVABLE_VERSION)
        fail(file->ctx, (place){file->path, 0, 0}, "fbx.unreadable",
             "this FBX has no FBXVersion, so it is damaged or older than FBX 2011; export it again, or as glTF");
    file->version = (uint32_t)version.whole;
    fbx_require_version(file);
    file->root = root;
}

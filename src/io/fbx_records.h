/* An FBX file as a tree of named records, whether it is binary or text. Values stay in the file's bytes until they are
 * asked for, so meshes and pictures cost next to nothing. All of it is in scratch memory. */
#ifndef SINEW_IO_FBX_RECORDS_H
#define SINEW_IO_FBX_RECORDS_H

#include "base/text.h"

enum { FBX_DEEPEST = 64, FBX_MOST_RECORDS = 4000000, FBX_LONGEST_ARRAY = 4000000 };
/* A step is a value, a key or a link looked at. A ten-minute capture of 60 joints at 120 Hz takes two thirds of
 * this. */
enum { FBX_MOST_STEPS = 150000000 };

typedef struct fbx_record {
    bytes name, values;
    const struct fbx_record *child, *next;
} fbx_record;

typedef enum fbx_value_kind { FBX_NO_VALUE, FBX_NUMBER, FBX_TEXT, FBX_ARRAY } fbx_value_kind;

typedef struct fbx_value {
    fbx_value_kind kind;
    double number;  /* may be NaN; an array's length */
    uint64_t whole; /* the same with every digit, for identifiers */
    bytes text;     /* or a binary array's data */
    uint8_t item_type;
    bool is_deflated;
} fbx_value;

typedef struct fbx_file {
    context *ctx;
    const char *path;
    bytes data;
    bool is_binary, is_big_endian;
    uint32_t version; /* 7400 is FBX 7.4 */
    fbx_record root;
    uint32_t record_count;
    uint64_t steps, next_heed;
} fbx_file;

/* Fails if the file is cut off, damaged, past a limit or older than FBX 2011. */
fbx_file *fbx_open(context *ctx, bytes data, const char *path);

/* Counts work: heeds a cancel now and then, and fails once the file has cost more than FBX_MOST_STEPS. */
void fbx_spend(fbx_file *file, uint64_t steps);
/* `at` points into the file's data. */
_Noreturn void fbx_fail_damaged(const fbx_file *file, const uint8_t *at, const char *cause);
_Noreturn void fbx_fail_cut_off(const fbx_file *file);
_Noreturn void fbx_fail_not_finite(const fbx_file *file, const char *owner);

/* Neither NaN nor so large that its square would overflow a float. As a time, this is 600 hours of ticks. */
static inline bool fbx_is_finite(double number)
{
    return number >= -1e17 && number <= 1e17;
}

static inline bool fbx_is(bytes text, const char *word)
{
    return text.size == strlen(word) && (!text.size || memcmp(text.data, word, text.size) == 0);
}

/* These accept a NULL record, and then find nothing. */
const fbx_record *fbx_child(fbx_file *file, const fbx_record *parent, const char *name);
fbx_value fbx_value_at(fbx_file *file, const fbx_record *record, uint32_t index);
uint32_t fbx_array_length(fbx_file *file, const fbx_record *record);
/* Fails unless the array has at least `count` numbers. */
const double *fbx_array(fbx_file *file, const fbx_record *record, uint32_t count);

/* Takes the first of `values` off them. */
fbx_value fbx_take_value(fbx_file *file, bytes *values);

/* What each encoding provides. */
#define FBX_BINARY_SIGNATURE "Kaydara FBX Binary"
fbx_record *fbx_add_record(fbx_file *file, const uint8_t *at, uint32_t depth);
void fbx_require_version(const fbx_file *file);
void fbx_binary_parse(fbx_file *file);
fbx_value fbx_binary_take_value(fbx_file *file, bytes *values);
void fbx_binary_unpack(fbx_file *file, const fbx_value *array, double *into);
void fbx_text_parse(fbx_file *file);
fbx_value fbx_text_take_value(fbx_file *file, bytes *values);
void fbx_text_unpack(fbx_file *file, const fbx_record *record, double *into, uint32_t count);

#endif

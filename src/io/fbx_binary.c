/* A binary record is: the offset of its end, the count and size of its values, its name, the values, then its children.
 * A record of zeros ends a list. */
#include "io/fbx_records.h"
#include "io/inflate.h"

enum { BYTE_ORDER_AT = 22, VERSION_AT = 23, HEADER_SIZE = 27, FIRST_WIDE_VERSION = 7500, ARRAY_HEADER_SIZE = 12 };
enum { DEFLATE_BEST_RATIO = 1032, NUMBERS_A_STEP = 4 };

static uint64_t read_unsigned(const fbx_file *file, const uint8_t *at, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | at[file->is_big_endian ? i : size - 1 - i];
    return value;
}

/* Of a number of that type, or of an item in an array of it; 0 for other types. */
static size_t number_size(uint8_t type)
{
    switch (type | ('a' - 'A')) {
    case 'b':
    case 'c':
    case 'z':
        return 1;
    case 'y':
        return 2;
    case 'i':
    case 'f':
        return 4;
    case 'l':
    case 'd':
        return 8;
    default:
        return 0;
    }
}

static fbx_value read_number(const fbx_file *file, const uint8_t *at, uint8_t type)
{
    size_t size = number_size(type);
    uint64_t bits = read_unsigned(file, at, size);
    fbx_value read = {FBX_NUMBER};
    if (type == 'd' || type == 'D') {
        memcpy(&read.number, &bits, sizeof read.number);
    } else if (type == 'f' || type == 'F') {
        float single;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        read.number = single;
    } else {
        uint64_t sign = size ? 1ULL << (8 * size - 1) : 0;
        read.whole = (bits ^ sign) - sign;
        read.number = (double)(int64_t)read.whole;
    }
    return read;
}

static const uint8_t *take_bytes(const fbx_file *file, bytes *from, uint64_t size)
{
    const uint8_t *start = from->data;
    if (size > from->size)
        fbx_fail_damaged(file, start, "a value runs past the end of its record");
    *from = (bytes){start + size, from->size - (size_t)size};
    return start;
}

fbx_value fbx_binary_take_value(fbx_file *file, bytes *values)
{
    fbx_spend(file, 1);
    uint8_t type = *take_bytes(file, values, 1);
    if (type == 'S' || type == 'R') {
        size_t size = (size_t)read_unsigned(file, take_bytes(file, values, 4), 4);
        return (fbx_value){FBX_TEXT, .text = {take_bytes(file, values, size), size}};
    }
    if (!number_size(type))
        fbx_fail_damaged(file, values->data - 1, "a value is of no known type");
    if (type < 'a')
        return read_number(file, take_bytes(file, values, number_size(type)), type);
    const uint8_t *header = take_bytes(file, values, ARRAY_HEADER_SIZE);
    size_t size = (size_t)read_unsigned(file, header + 8, 4);
    return (fbx_value){FBX_ARRAY, (double)read_unsigned(file, header, 4), .item_type = type,
                       .is_deflated = read_unsigned(file, header + 4, 4) != 0,
                       .text = {take_bytes(file, values, size), size}};
}

void fbx_binary_unpack(fbx_file *file, const fbx_value *array, double *into)
{
    size_t count = (size_t)array->number, item_size = number_size(array->item_type), size = count * item_size;
    const uint8_t *items = array->text.data;
    if ((array->is_deflated ? size / DEFLATE_BEST_RATIO : size) > array->text.size)
        fbx_fail_damaged(file, items, "an array is shorter than it says");
    scratch_mark mark = scratch_begin(file->ctx);
    if (array->is_deflated) {
        fbx_spend(file, array->text.size / sizeof(double));
        uint8_t *inflated = TEMP_UNSET(file->ctx, uint8_t, size);
        const char *problem = inflate_zlib(file->ctx, array->text, inflated, size, NULL);
        if (problem)
            fbx_fail_damaged(file, items, problem);
        items = inflated;
    }
    for (size_t i = 0; i < count; i++) {
        if (i % NUMBERS_A_STEP == 0)
            fbx_spend(file, 1);
        into[i] = read_number(file, items + i * item_size, array->item_type).number;
    }
    scratch_rewind(file->ctx, mark);
}

/* The records from `at` to `end`. Some writers leave out the zeros after a record's children, but never the file's. */
static const fbx_record *parse_list(fbx_file *file, uint64_t at, uint64_t end, uint32_t depth)
{
    const size_t field = file->version >= FIRST_WIDE_VERSION ? 8 : 4, header_size = 3 * field + 1;
    const fbx_record *first = NULL, **link = &first;
    while (end - at >= header_size) {
        const uint8_t *header = file->data.data + at;
        uint64_t record_end = read_unsigned(file, header, field), name_at = at + header_size;
        uint64_t values_size = read_unsigned(file, header + 2 * field, field), values_at = name_at + header[3 * field];
        if (!record_end)
            return first;
        if (record_end > end && !depth)
            fbx_fail_cut_off(file);
        if (record_end > end || record_end < values_at || values_size > record_end - values_at)
            fbx_fail_damaged(file, header, "a record does not fit where it lies");
        fbx_record *record = fbx_add_record(file, header, depth);
        record->name = (bytes){file->data.data + name_at, header[3 * field]};
        record->values = (bytes){file->data.data + values_at, (size_t)values_size};
        record->child = parse_list(file, values_at + values_size, record_end, depth + 1);
        *link = record;
        link = &record->next;
        at = record_end;
    }
    if (!depth)
        fbx_fail_cut_off(file);
    return first;
}

void fbx_binary_parse(fbx_file *file)
{
    if (file->data.size < HEADER_SIZE)
        fbx_fail_cut_off(file);
    file->is_big_endian = file->data.data[BYTE_ORDER_AT] != 0;
    file->version = (uint32_t)read_unsigned(file, file->data.data + VERSION_AT, 4);
    fbx_require_version(file);
    file->root.child = parse_list(file, HEADER_SIZE, file->data.size, 0);
}

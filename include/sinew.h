/* Sinew, a creature compiler. The library keeps no global state, never prints and never exits:
 * every call gives a result that holds its outputs and findings, and calls may run on several threads at once. */
#ifndef SINEW_H
#define SINEW_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_VERSION "0.1.0"

/* The values are also the command's exit statuses. */
typedef enum sinew_status {
    SINEW_OK = 0,
    SINEW_CHECK_FAILED = 1,
    SINEW_BAD_INPUT = 2,
    SINEW_MACHINE_FAILED = 3
} sinew_status;

typedef enum sinew_severity { SINEW_ERROR, SINEW_FAILED_CHECK, SINEW_WARNING, SINEW_NOTE } sinew_severity;

/* One thing that the user should know. Strings that do not apply are NULL; all live as long as the result. */
typedef struct sinew_finding {
    sinew_severity severity;
    const char *code;    /* stable, such as "piece.gap" */
    const char *message; /* the cause and the mend */
    const char *file;
    uint32_t line, column; /* from 1; 0 when unknown */
    const char *part;
    const char *clip;
    uint32_t frame; /* at 30 a second */
    double measured, limit;
    uint32_t has_position;
    float position[3]; /* metres, in that frame */
} sinew_finding;

/* Hooks through which a host lends its own services. Any may be NULL. They may be called from worker threads. */
typedef struct sinew_host {
    uint32_t size; /* sizeof(sinew_host) */
    void *user;
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory);
} sinew_host;

typedef enum sinew_vectors { SINEW_VECTORS_BEST, SINEW_VECTORS_PORTABLE, SINEW_VECTORS_AVX2 } sinew_vectors;

/* Zero means the default in every field but `size`. */
typedef struct sinew_options {
    uint32_t size;    /* sizeof(sinew_options) */
    const char *path; /* UTF-8; names the input in findings, and files it refers to are found beside it */
    const void *data; /* the input itself; when NULL it is read from `path` */
    size_t data_size;
    const char *const *sets; /* "KEY.PATH=VALUE" overrides */
    uint32_t set_count;
    const char *const *clips; /* "NAME=PATH[#CLIP]" */
    uint32_t clip_count;
    uint32_t threads;
    uint32_t triangles, texture;
    uint32_t draft;        /* coarse mesh, rig and vertex colours only */
    sinew_vectors vectors; /* the widest path to use; all give the same bytes */
    const sinew_host *host;
} sinew_options;

typedef enum sinew_output {
    SINEW_OUTPUT_GLB,
    SINEW_OUTPUT_MANIFEST, /* JSON */
    SINEW_OUTPUT_REPORT,   /* JSON: findings, measures and seconds by stage */
    SINEW_OUTPUT_TEXT,     /* for people to read */
    SINEW_OUTPUT_OUTLINE   /* JSON for an editor: values, files read and shapes, as far as the build got */
} sinew_output;

typedef struct sinew_result sinew_result;

/* Each of these returns a result to free, or NULL if even that could not be allocated. */

/* Compiles a creature file. A failed check still gives the GLB and the manifest. */
sinew_result *sinew_build(const sinew_options *options);
/* Runs the checks that apply on any skinned GLB. */
sinew_result *sinew_check(const sinew_options *options);
/* Lists a clip file's clips and how its skeleton is understood, as text. */
sinew_result *sinew_describe_clips(const sinew_options *options);
/* The creature file's keys as text: a JSON Schema, or a Markdown reference. */
sinew_result *sinew_describe_schema(void);
sinew_result *sinew_describe_keys(void);
/* A short, commented creature file for a body plan, as text. */
sinew_result *sinew_starter(const char *plan);
/* A creature file drawn by lot, as text; one seed gives the same bytes everywhere. `plan` may be NULL for any. */
sinew_result *sinew_random(uint32_t seed, const char *plan);

/* All of these accept NULL, which reads as a result that ran out of memory. */
sinew_status sinew_result_status(const sinew_result *result);
/* NULL if the call gave no such output. A zero byte follows the data, and `size` may be NULL. */
const void *sinew_result_output(const sinew_result *result, sinew_output which, size_t *size);
uint32_t sinew_result_finding_count(const sinew_result *result);
const sinew_finding *sinew_result_finding(const sinew_result *result, uint32_t index);
void sinew_result_free(sinew_result *result);

#ifdef __cplusplus
}
#endif
#endif

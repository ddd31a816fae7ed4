/* The objects of an FBX file that bear on motion, the links between them, and their properties. In scratch memory. */
#ifndef SINEW_IO_FBX_OBJECTS_H
#define SINEW_IO_FBX_OBJECTS_H

#include "base/maths.h"
#include "io/fbx_records.h"

typedef enum fbx_class {
    FBX_MODEL,
    FBX_STACK,
    FBX_LAYER,
    FBX_CURVE_NODE,
    FBX_CURVE,
    FBX_DEFORMER,
    FBX_POSE,
    FBX_CONSTRAINT,
    FBX_CLASS_COUNT
} fbx_class;

/* A child is the source of a link to its parent, and a curve node of one to the property that it drives. */
typedef struct fbx_link {
    struct fbx_object *source, *target;
    bytes property; /* of the target; empty for a link to the whole of it */
    struct fbx_link *next_in, *next_out;
} fbx_link;

typedef struct fbx_object {
    const fbx_record *record, *defaults; /* the second is its class's property template, or NULL */
    fbx_class class;
    uint64_t id;
    fbx_link *in, *out;      /* the links whose target, and whose source, it is; in the file's order */
    struct fbx_object *next; /* of its class */
    uint32_t node;           /* a model's number among the nodes, or NONE */
} fbx_object;

typedef struct fbx_objects {
    fbx_file *file;
    fbx_object root; /* a model that the file only implies */
    fbx_object *first[FBX_CLASS_COUNT];
    uint32_t counts[FBX_CLASS_COUNT];
    fbx_object **table; /* by a hash of the id */
    uint32_t table_bits;
    const fbx_record *settings;
    double ticks_a_second;
} fbx_objects;

fbx_objects *fbx_objects_read(fbx_file *file);
/* NULL if there is none. */
fbx_object *fbx_object_find(const fbx_objects *in, uint64_t id);

/* Kept, in UTF-8 and without the name of its class. */
const char *fbx_object_name(fbx_file *file, const fbx_object *object);
/* Such as "LimbNode", "Cluster" or "BindPose". */
bytes fbx_object_type(fbx_file *file, const fbx_object *object);

/* The object's own value, or else its template's, or else `otherwise`. Fails if that is not finite. */
double fbx_property(fbx_file *file, const fbx_object *object, const char *name, double otherwise);
vec3 fbx_property_vector(fbx_file *file, const fbx_object *object, const char *name, vec3 otherwise);
/* One of the file's GlobalSettings. */
double fbx_setting(const fbx_objects *of, const char *name, double otherwise);

#endif

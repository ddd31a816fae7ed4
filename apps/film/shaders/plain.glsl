// One colour: for the shadow map, and for the edges of triangles. With CUT, not where alpha is under the cutoff.
#ifdef CUT
PASSED vec3 uv_alpha;
#endif

#ifdef VERTEX
layout(location = 0) in vec3 own_position;
layout(location = 3) in vec2 own_uv;
layout(location = 4) in vec4 own_tint;

void main()
{
#ifdef CUT
    uv_alpha = vec3(own_uv, own_tint.a);
#endif
    gl_Position = to_screen * vec4(own_position, 1.0);
}
#else
uniform vec4 ink;
uniform vec3 cut; // the material's alpha, and the cutoff
uniform sampler2D colour_map;

void main()
{
#ifdef CUT
    float cover = cut.x * uv_alpha.z;
#ifdef COLOUR_MAP
    cover *= texture(colour_map, uv_alpha.xy).a;
#endif
    if (cover < cut.y)
        discard;
#endif
    pixel = ink;
}
#endif

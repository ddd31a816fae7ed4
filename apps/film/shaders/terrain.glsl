// Uneven ground, and with WATER the same cells again as the surface over it.
PASSED vec3 position, normal, in_shadow;
PASSED float depth; // of the water, in reaches

uniform vec4 pool; // the middle of what is seen, and one over its reach
uniform vec4 haze; // the colour that it fades to, and the water's height

#ifdef VERTEX
layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
uniform mat4 to_shadow;

void main()
{
    position = own_position;
    normal = own_normal;
    depth = (haze.w - own_position.y) * pool.w;
#ifdef WATER
    position.y = haze.w;
#endif
    in_shadow = (to_shadow * vec4(position, 1.0)).xyz * 0.5 + 0.5;
    gl_Position = to_screen * vec4(position, 1.0);
}
#else
uniform sampler2D wear_map;
uniform sampler2DShadow shadow_map;
uniform vec4 colour; // and tiles a metre

void main()
{
    vec2 cell = position.xz * colour.w;
    float fade = smoothstep(0.45, 1.0, length(position.xz - pool.xz) * pool.w);
#ifdef WATER
    float ripple = sin(9.0 * cell.y + 2.5 * sin(3.1 * cell.x) + 1.5 * sin(2.3 * cell.y));
    float foam = 1.0 - smoothstep(0.0, 0.002, depth);
    vec3 shown = mix(vec3(0.16, 0.42, 0.52) + 0.035 * ripple, vec3(0.8, 0.88, 0.9), foam);
    pixel = vec4(mix(shown, haze.rgb, fade), 0.34 + min(4.0 * depth, 0.16));
#else
    bool mapped = all(lessThan(abs(in_shadow.xy - 0.5), vec2(0.495)));
    float lamp = mapped ? texture(shadow_map, vec3(in_shadow.xy, min(in_shadow.z, 0.999))) : 1.0;
    vec2 width = fwidth(cell), line = 1.0 - abs(fract(cell + 0.5) - 0.5) / (width * 1.1 + 0.004);
    float tone = (1.0 - 0.3 * max(max(line.x, line.y), 0.0)) * (0.2 + 1.6 * texture(wear_map, cell * 0.125).r);
    vec3 light = vec3(0.3, 0.32, 0.38) + vec3(1.1, 1.02, 0.9) * lamp * max(dot(normalize(normal), key_direction), 0.0);
    float wet = 1.0 - 0.3 * smoothstep(-0.006, 0.0, depth);
    pixel = vec4(mix(develop(colour.rgb * light * tone * wet), haze.rgb, fade), 1.0);
#endif
}
#endif

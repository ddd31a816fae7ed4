// Floors and walls. They fill most of a frame, so they are lit once a face, and shaded in the screen's own values.
PASSED vec4 place; // in tiles, then in the ground map (on a wall, the height twice)
PASSED vec3 from_middle;
flat PASSED vec3 lit, unlit;

#ifdef VERTEX
layout(location = 0) in vec3 own_position;
uniform vec3 colour, face, across, along; // the face's normal, and the axes of its tiles
uniform vec4 ground_place;                // from x and z to the ground map: scale, then offset
uniform vec3 tiles;                       // tiles a metre, then their offset
uniform vec4 pool;                        // the middle of the light on the floor, and one over its radius

void main()
{
    place.xy = vec2(dot(own_position, across), dot(own_position, along)) * tiles.x + tiles.yz;
#ifdef GROUND
    place.zw = own_position.xz * ground_place.xy + ground_place.zw;
#else
    place.zw = vec2(abs(own_position.y - pool.y) * tiles.x);
#endif
    from_middle = (own_position - pool.xyz) * pool.w;
    vec3 sky = vec3(0.22, 0.24, 0.29), key = vec3(1.03, 0.97, 0.89) * (0.16 + 0.84 * max(dot(face, key_direction), 0.0));
    lit = develop(colour * (sky + key));
    unlit = develop(colour * sky);
    gl_Position = to_screen * vec4(own_position, 1.0);
}
#else
uniform sampler2D ground_map, wear_map;
uniform vec3 haze; // the colour that a studio's floor fades to

float seams(vec2 cell)
{
    vec2 width = fwidth(cell), line = 1.0 - abs(fract(cell + 0.5) - 0.5) / (width * 1.1 + 0.004);
    line = max(line, 0.0) * max(1.0 - width * 5.0, 0.0);
    return max(line.x, line.y);
}

void main()
{
    float lamp = 1.0 / (1.0 + dot(from_middle, from_middle)), tone = 1.0 - 0.27 * seams(place.xy);
#ifdef GROUND
    vec2 hidden = textureLod(ground_map, place.zw, 0.0).rg;
    vec3 shown = mix(lit, unlit, hidden.x) * (1.0 - 0.55 * hidden.y);
#else
    vec3 shown = lit * (0.7 + 0.3 * min(place.z * 3.0, 1.0));
#endif
#ifdef WORN
    pixel = vec4(shown * (tone * (0.3 + 0.7 * lamp) * (0.4 + 1.2 * texture(wear_map, place.xy * 0.125).r)), 1.0);
#else
    // A grain under one step of 255 hides the bands in the slow fade.
    float grain = (fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.56984))) - 0.5) / 255.0;
    pixel = vec4(mix(haze, shown * tone, lamp * (0.5 + 0.5 * lamp)) + grain, 1.0);
#endif
}
#endif

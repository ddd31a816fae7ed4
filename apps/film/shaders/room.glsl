// Floors and walls. They fill most of a frame, so each pixel costs two look-ups and no more.
PASSED vec3 position;

#ifdef VERTEX
layout(location = 0) in vec3 own_position;

void main()
{
    position = own_position;
    gl_Position = to_screen * vec4(own_position, 1.0);
}
#else
uniform sampler2D ground_map, wear_map;
uniform vec3 colour, face, across, along; // the face's normal, and the axes of its tiles
uniform vec4 ground_place;                // from x and z to the ground map: scale, then offset
uniform vec4 tiles;                       // tiles a metre across and along, then their offset in tiles
uniform vec4 pool;                        // the middle of the light, and one over its radius
uniform vec3 haze;                        // the screen colour that the floor fades to
uniform vec3 amounts;                     // of wear, of haze, and the height of the floor

float seams(vec2 cell)
{
    vec2 width = fwidth(cell), line = clamp(1.0 - abs(fract(cell + 0.5) - 0.5) / (width * 1.1 + 0.004), 0.0, 1.0);
    line *= clamp(1.0 - width * 5.0, 0.0, 1.0);
    return max(line.x, line.y);
}

void main()
{
    vec2 flat_position = vec2(dot(position, across), dot(position, along)), cell = flat_position * tiles.xy + tiles.zw;
    vec3 from_middle = (position - pool.xyz) * pool.w;
    float distant = dot(from_middle, from_middle), lamp = 1.0 / (1.0 + distant);
    vec3 paint = colour * (1.0 - 0.42 * seams(cell));
#ifdef WORN
    paint *= mix(1.0, 2.0 * texture(wear_map, cell * 0.125).r, amounts.x);
#endif
#ifdef GROUND
    vec2 shade = 1.0 - textureLod(ground_map, position.xz * ground_place.xy + ground_place.zw, 0.0).rg;
    shade.x *= mix(shade.y, 1.0, 0.45);
#else
    vec2 shade = vec2(1.0 - 0.5 * (1.0 - face.y) / (1.0 + 9.0 * abs(position.y - amounts.z)));
#endif
    float key = (0.22 + 0.78 * max(dot(face, key_direction), 0.0)) * lamp;
    vec3 light = vec3(1.03, 0.97, 0.89) * key * shade.x + vec3(0.25, 0.27, 0.32) * shade.y * (0.45 + 0.55 * lamp);
    vec3 shown = mix(develop(paint * light), haze, amounts.y * distant / (distant + 1.6));
    // A grain under one step of 255 hides the bands in slow gradients.
    pixel = vec4(shown + (fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.56984))) - 0.5) / 255.0, 1.0);
}
#endif

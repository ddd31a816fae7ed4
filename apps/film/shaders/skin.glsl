// glTF's metallic-roughness material under three round lamps and a sky.
PASSED vec3 position, normal, in_shadow;
PASSED vec4 tangent, tint;
PASSED vec2 uv;

uniform mat4 to_shadow;
uniform vec3 shadow_size; // the blur's radius in the map; the same in metres; the depth bias
uniform vec3 cut;         // the material's alpha; the cutoff; 1 if it has two sides

#ifdef VERTEX
layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec4 own_tangent;
layout(location = 3) in vec2 own_uv;
layout(location = 4) in vec4 own_tint;

void main()
{
    position = own_position;
    normal = own_normal;
    tangent = own_tangent;
    uv = own_uv;
    tint = own_tint;
    // Looking the shadow up from just above the skin keeps the blur from shading the skin with itself.
    // Of a sheet with two sides, that is the side toward the lamp.
    float side = cut.z > 0.0 && dot(own_normal, key_direction) < -0.2 ? -1.0 : 1.0;
    vec3 above = own_position + own_normal * side * shadow_size.y * 1.4;
    in_shadow = (to_shadow * vec4(above, 1.0)).xyz * 0.5 + vec3(0.5, 0.5, 0.5 - shadow_size.z);
    gl_Position = to_screen * vec4(own_position, 1.0);
}
#else
uniform sampler2D colour_map, normal_map, roughness_map, occlusion_map, emissive_map;
uniform sampler2DShadow shadow_map;
uniform vec3 base_colour, emissive, fill_direction, rim_direction, bounce;
uniform vec4 factors; // metallic, roughness, normal scale, occlusion strength

const vec3 KEY = vec3(3.3, 3.1, 2.85), FILL = vec3(0.34, 0.38, 0.46), RIM = vec3(1.7, 1.95, 2.3);
const vec3 SKY = vec3(0.19, 0.2, 0.235), HORIZON = vec3(0.07, 0.07, 0.078);

vec3 facing, to_eye, mirrored, albedo, reflectance;
float alpha, head_on;

float key_share()
{
    float sum = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float turn = 2.39996 * float(i), reach = sqrt((float(i) + 0.5) / float(TAPS)) * shadow_size.x;
        sum += texture(shadow_map, in_shadow + vec3(cos(turn), sin(turn), 0.0) * reach);
    }
    return sum / float(TAPS);
}

// GGX for a lamp `radius` radians wide, lit from its point nearest the mirror ray (Karis, Real Shading in UE4).
vec3 gleam(vec3 direction, float radius)
{
    vec3 aside = mirrored * dot(direction, mirrored) - direction;
    vec3 nearest = normalize(direction + aside * min(1.0, radius * inversesqrt(dot(aside, aside) + 1e-8)));
    vec3 halfway = normalize(nearest + to_eye);
    float lit = max(dot(facing, nearest), 0.0), aligned = max(dot(facing, halfway), 0.0);
    float squared = alpha * alpha, widened = squared + radius * radius * 0.25;
    float lobe = aligned * aligned * (squared - 1.0) + 1.0;
    float spread = squared * squared / (PI * lobe * lobe * widened);
    float seen = 0.5 / (mix(2.0 * lit * head_on, lit + head_on, alpha) + 1e-4);
    float grazing = 1.0 - max(dot(to_eye, halfway), 0.0), fourth = grazing * grazing * grazing * grazing;
    return spread * seen * lit * mix(reflectance, vec3(1.0), fourth * grazing);
}

// The same for a lesser lamp, as a disc in the mirror that spreads and dims with roughness. It costs a third as much.
float glint(vec3 direction, float radius)
{
    float spread = radius * radius + 5.0 * alpha * alpha;
    float within = clamp(1.0 - 1.2 * (1.0 - dot(mirrored, direction)) / spread, 0.0, 1.0);
    return within * within * (3.0 - 2.0 * within) / (2.6 * spread) * clamp(4.0 * dot(facing, direction), 0.0, 1.0);
}

// Flesh carries its own colour a little past the edge of the light.
vec3 scatter(vec3 direction)
{
    vec3 wrap = 0.22 * albedo * albedo;
    return albedo * (1.0 - 0.82 * wrap) * (1.0 / PI) * max(dot(facing, direction) + wrap, 0.0);
}

vec3 surroundings(float rise)
{
    return mix(HORIZON, rise > 0.0 ? SKY : bounce, abs(rise));
}

// Metal has no colour but what it mirrors, so it is given a studio: a bright sky over a dark horizon, and tall softboxes.
vec3 studio(float roughness)
{
    float blur = 0.04 + 0.9 * roughness * roughness;
    vec2 round_about = normalize(mirrored.xz + 1e-5);
    float boxes = smoothstep(0.86 - blur, 0.86 + blur, dot(round_about, normalize(key_direction.xz))) +
                  0.6 * smoothstep(0.93 - blur, 0.93 + blur, dot(round_about, normalize(fill_direction.xz))) +
                  0.5 * smoothstep(0.9 - blur, 0.9 + blur, dot(round_about, normalize(rim_direction.xz)));
    float sky = smoothstep(-0.1 - blur, 0.1 + blur, mirrored.y);
    return mix(vec3(0.15, 0.14, 0.13) * (1.0 - 0.6 * mirrored.y), vec3(0.3, 0.33, 0.38), sky) +
           0.55 * boxes * smoothstep(-0.7, 0.1, mirrored.y) * (1.0 - mirrored.y * mirrored.y);
}

vec3 bumped(vec3 smooth_normal)
{
#ifdef NORMAL_MAP
    vec3 bump = (texture(normal_map, uv).xyz * 2.0 - 1.0) * vec3(factors.zz, 1.0);
    vec3 across = cross(normal, tangent.xyz) * tangent.w;
    return normalize(tangent.xyz * bump.x + across * bump.y + smooth_normal * bump.z);
#else
    return smooth_normal;
#endif
}

void main()
{
    vec4 painted = vec4(base_colour, cut.x) * tint;
    float metallic = factors.x, roughness = factors.y, open = 1.0;
#ifdef COLOUR_MAP
    painted *= texture(colour_map, uv);
#endif
    vec3 colour = painted.rgb, glow = emissive;
#ifdef ROUGHNESS_MAP
    vec3 packed_maps = texture(roughness_map, uv).rgb;
    roughness *= packed_maps.g;
    metallic *= packed_maps.b;
#endif
#if defined(OCCLUSION_WITH_ROUGHNESS)
    open = mix(1.0, packed_maps.r, factors.w);
#elif defined(OCCLUSION_MAP)
    open = mix(1.0, texture(occlusion_map, uv).r, factors.w);
#endif
#ifdef EMISSIVE_MAP
    glow *= texture(emissive_map, uv).rgb;
#endif
    facing = bumped(normalize(normal)) * (gl_FrontFacing ? 1.0 : -1.0);
    to_eye = normalize(eye - position);
    mirrored = reflect(-to_eye, facing);
    head_on = max(dot(facing, to_eye), 0.02);
    albedo = colour * (1.0 - metallic);
    reflectance = mix(vec3(0.04), colour, metallic);
    // Where the normal turns within a pixel, a sharp gleam would flicker.
    vec3 across = dFdx(facing), down = dFdy(facing);
    roughness = max(roughness, 0.08);
    alpha = sqrt(min(roughness * roughness * roughness * roughness + min(0.12 * (dot(across, across) + dot(down, down)), 0.03), 1.0));

    float edge = (1.0 - head_on) * (1.0 - head_on), rim_share = open * open * edge;
    vec3 mirror = mix(reflectance, vec3(1.0), 0.7 * edge * edge * (1.0 - roughness) * (1.0 - roughness));
    vec3 light = KEY * key_share() * mix(open, 1.0, 0.6) * (scatter(key_direction) + 1.1 * gleam(key_direction, 0.12));
    light += FILL * open * (scatter(fill_direction) + 2.0 * open * mirror * glint(fill_direction, 0.2));
    light += RIM * rim_share * (1.6 * scatter(rim_direction) + mirror * glint(rim_direction, 0.3));
    // Light that bounces about in a crease comes out in the skin's colour.
    light += albedo * surroundings(facing.y) * open * (1.0 + 0.75 * albedo * (1.0 - open));
    float overhead = smoothstep(0.72 - alpha, 0.8 + alpha, mirrored.y) * (1.0 - roughness);
    light += mirror * (surroundings(mirrored.y) + 1.1 * overhead) * open * open;
    if (metallic > 0.0)
        light += metallic * mirror * studio(roughness) * open;
    pixel = vec4(develop(light + glow), 1.0);
#if defined(BLEND)
    pixel.a = painted.a;
#elif defined(CUT)
    // The cut's edge is spread over one pixel's samples: whole ones, as drivers round differently.
    pixel.a = ceil(4.0 * clamp(1.4 * (painted.a - cut.y + 1e-4) / max(fwidth(painted.a), 1e-4), 0.0, 1.0)) / 4.0;
    if (pixel.a == 0.0)
        discard;
#endif
}
#endif

// A picture of a fixed size on the screen, at the depth of a point in the room, so that walls hide it.
PASSED vec2 uv;

#ifdef VERTEX
uniform vec3 anchor; // the middle of its lower edge
uniform vec4 size;   // the sign's, then the screen's, in pixels

void main()
{
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec4 middle = to_screen * vec4(anchor, 1.0);
    vec2 corner = floor((middle.xy / middle.w * 0.5 + 0.5) * size.zw - vec2(size.x * 0.5, 0.0) + 0.5);
    gl_Position = vec4(((corner + vec2(uv.x, 1.0 - uv.y) * size.xy) / size.zw * 2.0 - 1.0) * middle.w, middle.zw);
}
#else
uniform sampler2D picture;

void main()
{
    pixel = vec4(texture(picture, uv).rgb, 0.92);
}
#endif

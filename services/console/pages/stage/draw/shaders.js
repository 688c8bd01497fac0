// The shaders. Each is compiled with a #define for each feature that a draw has.

export const MAX_LIGHTS = 8;
/** Tables of numbers are textures of this width, which every WebGL2 has. */
export const TABLE_WIDTH = 2048;

const SHARED = `
layout(std140) uniform Frame {
  mat4 camera;        // from the world to the screen
  mat4 sunCamera;     // from the world to the shadow map
  vec4 toSun;         // and a texel of the shadow map, in metres
  vec4 eye;           // and the time, in seconds
  vec4 ahead, right, up;  // to the middle of the view, and from there to its edges
  vec4 above;         // and the ambient light
  vec4 horizon;       // and the fog's density
  vec4 below;         // and the sun's strength
  vec4 lightPlaces[${MAX_LIGHTS}];  // and ranges; the first with none ends the list
  vec4 lightColours[${MAX_LIGHTS}];
};

vec3 sky(vec3 way) {
  vec3 end = way.y > 0.0 ? above.rgb : below.rgb;
  return mix(horizon.rgb, end, way.y > 0.0 ? way.y * (0.3 + 0.7 * way.y) : -way.y);
}
float clearness(float far) { return exp(-pow(far * horizon.w, 1.5)); }
vec3 encode(vec3 light) { return pow(max(light, 0.0), vec3(1.0 / 2.2)); }

// The net of bright lines that waves throw: the ridges of two warped swells.
float caustics(vec2 at) {
  float t = eye.w;
  at += 0.45 * sin(at.yx * vec2(1.3, 1.1) + t * vec2(0.7, 0.6)) + 0.2 * sin(at.yx * 2.9 - t * 0.9);
  vec2 b = mat2(0.8, -0.6, 0.6, 0.8) * at * 1.37;
  float first = 1.0 - 0.5 * abs(sin(at.x * 2.0 + t * 0.5) + sin(at.y * 2.3 - t * 0.4));
  float second = 1.0 - 0.5 * abs(sin(b.x * 2.0 - t * 0.6) + sin(b.y * 1.9 + t * 0.3));
  return pow(first, 9.0) * 0.6 + pow(second, 9.0) * 0.4 + pow(first * second, 6.0);
}
`;

export const MODEL = {
  vertex: `${SHARED}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;
layout(location = 4) in vec4 joints;
layout(location = 5) in vec4 weights;
layout(location = 6) in mat3x4 placing;
layout(location = 9) in vec4 tint;
layout(location = 10) in vec4 moment;  // two rows of the table, the second's share, and the glow
uniform sampler2D table, targets;
uniform ivec4 places;  // the table's stride, this part's matrices and weights, and its targets
uniform mat3 uvTransform;
out vec3 vPlace, vNormal;
out vec2 vUv;
out vec4 vColour;
out float vGlow, vOpacity;

vec4 texel(sampler2D from, int at) {
  return texelFetch(from, ivec2(at & ${TABLE_WIDTH - 1}, at >> ${Math.log2(TABLE_WIDTH)}), 0);
}
vec4 now(int at) {
#ifdef ANIMATED
  return mix(texel(table, int(moment.x) * places.x + at), texel(table, int(moment.y) * places.x + at), moment.z);
#else
  return texel(table, at);
#endif
}
mat3x4 joint(float number) {
  int at = places.y + 3 * int(number);
  return mat3x4(now(at), now(at + 1), now(at + 2));
}
// Normals go by the cofactors, which are right under any scale.
vec3 turned(vec3 n, mat3x4 m) {
  mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
  return n * cofactors * sign(dot(cofactors[0], m[0].xyz));
}

void main() {
  vec3 p = position, n = normal;
#ifdef MORPHED
  for (int i = 0; i < places.w; i++) {
    float weight = now(places.z + i).x;
    int at = 2 * (gl_VertexID * places.w + i);
    p += weight * texel(targets, at).xyz;
    n += weight * texel(targets, at + 1).xyz;
  }
#endif
#ifdef SKINNED
  mat3x4 posing = joint(joints.x) * weights.x;
  for (int i = 1; i < 4; i++) if (weights[i] > 0.0) posing += joint(joints[i]) * weights[i];
  // The first four joints stand for all.
  posing /= max(dot(weights, vec4(1.0)), 1e-6);
#else
  mat3x4 posing = joint(0.0);
#endif
  vPlace = vec4(vec4(p, 1.0) * posing, 1.0) * placing;
  vNormal = normalize(turned(turned(n, posing), placing));
  vUv = (uvTransform * vec3(uv, 1.0)).xy;
#ifdef UNTINTED
  vColour = colour;
#else
  vColour = colour * vec4(tint.rgb, 1.0);
#endif
  vOpacity = tint.a;
  vGlow = moment.w;
  gl_Position = camera * vec4(vPlace, 1.0);
  gl_PointSize = 2.0;
}`,

  fragment: `${SHARED}
in vec3 vPlace, vNormal;
in vec2 vUv;
in vec4 vColour;
in float vGlow, vOpacity;
uniform vec4 baseColour;
uniform vec3 emissive;
uniform vec3 finish;  // metallic, roughness and the alpha cut-off
uniform sampler2D baseMap, metalMap, normalMap, glowMap;
out vec4 pixel;

vec3 surfaceNormal(vec3 toEye) {
#ifdef FLAT
  vec3 n = normalize(cross(dFdx(vPlace), dFdy(vPlace)));
  n = dot(n, toEye) < 0.0 ? -n : n;
#else
  vec3 n = normalize(gl_FrontFacing ? vNormal : -vNormal);
#endif
#ifdef NORMAL_MAP
  vec3 a = cross(dFdy(vPlace), n), b = cross(n, dFdx(vPlace));
  vec2 du = dFdx(vUv), dv = dFdy(vUv);
  vec3 t = a * du.x + b * dv.x, s = -(a * du.y + b * dv.y);
  float size = inversesqrt(max(max(dot(t, t), dot(s, s)), 1e-30));
  n = normalize(mat3(t * size, s * size, n) * (texture(normalMap, vUv).xyz * 2.0 - 1.0));
#endif
  return n;
}

// Lambert, and a GGX highlight.
vec3 reflected(vec3 n, vec3 toEye, vec3 toLight, vec3 diffuse, vec3 specular, float rough) {
  vec3 h = normalize(toEye + toLight);
  float a = rough * rough * rough * rough, nh = max(dot(n, h), 0.0), lh = max(dot(toLight, h), 0.3);
  float d = nh * nh * (a - 1.0) + 1.0;
  return max(dot(n, toLight), 0.0) * (diffuse + specular * a / (d * d * lh * lh * (4.0 * rough + 2.0)));
}

#ifdef SHADOWS
uniform highp sampler2DShadow shadowMap;
float sunlit(vec3 place) {
  vec3 seen = (sunCamera * vec4(place, 1.0)).xyz, at = 0.5 + 0.5 * seen;
  float texel = 0.6 / float(textureSize(shadowMap, 0).x), lit = 0.0;
  for (int i = 0; i < 4; i++) lit += texture(shadowMap, at + vec3(2 * (i & 1) - 1, (i & 2) - 1, 0) * texel);
  // They fade out where the map ends.
  return mix(lit / 4.0, 1.0, smoothstep(0.85, 1.0, max(abs(seen.x), max(abs(seen.y), abs(seen.z)))));
}
#endif

vec3 shade(vec3 base, vec3 toEye) {
  vec3 n = surfaceNormal(toEye);
  vec2 metal = finish.xy;
#ifdef METAL_MAP
  metal *= texture(metalMap, vUv).bg;
#endif
#ifdef RULED
  vec3 lines = abs(fract(vPlace - 0.5) - 0.5) / (fwidth(vPlace) + 1e-6);
  vec3 ruled = (1.0 - min(lines, 1.0)) * step(abs(n), vec3(0.7)) * max(1.0 - 6.0 * fwidth(vPlace), 0.0);
  base *= 1.0 - 0.25 * max(ruled.x, max(ruled.y, ruled.z));
#endif
  float rough = max(metal.y, 0.2);
  vec3 diffuse = base * (1.0 - metal.x), specular = mix(vec3(0.04), base, metal.x);
  vec3 sun = vec3(1.0, 0.96, 0.9) * below.w, high = vec3(0.95, 1.0, 1.1), low = vec3(0.42, 0.39, 0.36);
#ifdef WATER
  sun *= vec3(1.0, 1.08, 1.0) * (0.7 + caustics((vPlace.xz - 0.4 * vPlace.y) * 1.5) * max(n.y, 0.0));
  high = vec3(0.8, 1.1, 1.25);
  low = vec3(0.62, 0.8, 0.78);
#endif
  vec3 light = above.w * (diffuse * mix(low, high, 0.5 + 0.5 * n.y) +
    specular * 1.4 * mix(low, high, smoothstep(-0.1 - rough, 0.1 + rough, reflect(-toEye, n).y)));
#ifdef SHADOWS
  sun *= sunlit(vPlace + n * 2.0 * toSun.w);
#endif
  light += sun * reflected(n, toEye, toSun.xyz, diffuse, specular, rough);
#ifdef LAMPS
  for (int i = 0; i < ${MAX_LIGHTS} && lightPlaces[i].w > 0.0; i++) {
    vec3 toLight = lightPlaces[i].xyz - vPlace;
    float left = max(1.0 - length(toLight) / lightPlaces[i].w, 0.0);
    light += lightColours[i].rgb * left * left * reflected(n, toEye, normalize(toLight), diffuse, specular, rough);
  }
#endif
  // Highlights roll off, and are not clipped.
  return min(light, 0.7) + 0.3 * (1.0 - exp(-max(light - 0.7, 0.0) / 0.3));
}

void main() {
  vec4 base = baseColour * vColour;
#ifdef BASE_MAP
  base *= texture(baseMap, vUv);
#endif
#ifdef MASKED
  if (base.a < finish.z) discard;
#endif
#ifndef BLENDED
  base.a = 1.0;
#endif
  base.a *= vOpacity;
  vec3 toEye = normalize(eye.xyz - vPlace), light = base.rgb, glow = emissive;
#ifndef UNLIT
  light = mix(shade(base.rgb, toEye), light, vGlow);
#endif
#ifdef GLOW_MAP
  glow *= texture(glowMap, vUv).rgb;
#endif
  float far = distance(eye.xyz, vPlace);
#ifdef WATER
  // Red goes first.
  light *= exp(-max(far - 2.0, 0.0) * vec3(0.13, 0.04, 0.015));
#endif
  light = mix(sky(-toEye), light + glow, clearness(far));
#ifdef SHEER
  pixel = vec4(encode(light), 1.0) * base.a;
#else
  pixel = vec4(encode(light), 1.0);
#endif
}`,
};

export const SKY = {
  vertex: `${SHARED}
out vec3 vWay;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
  vWay = ahead.xyz + right.xyz * corner.x + up.xyz * corner.y;
  gl_Position = vec4(corner, 0.0, 1.0);
}`,
  fragment: `${SHARED}
in vec3 vWay;
out vec4 pixel;
void main() {
  vec3 way = normalize(vWay), light = sky(way);
#ifdef WATER
  if (way.y > 0.0) {
    // Shafts that fan out from the sun, and the surface seen from below.
    vec2 round = way.xz - toSun.xz * way.y;
    float angle = atan(round.x, round.y), t = eye.w;
    float shafts = sin(angle * 23.0 + t * 0.31) * sin(angle * 9.0 - t * 0.23) + 0.5 * sin(angle * 41.0 + t * 0.5);
    light += above.rgb * 0.3 * smoothstep(0.0, 1.4, shafts) * smoothstep(0.0, 0.5, way.y) * (1.0 - way.y);
    light += above.rgb * 0.5 * smoothstep(0.25, 0.9, way.y) * caustics(way.xz / (way.y + 0.05) * 3.0 + eye.xz * 0.4);
  }
#endif
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  pixel = vec4(encode(light) + dither / 260.0, 1.0);
}`,
};

/** Soft discs that face the camera: haloes, smoke and motes. */
export const SPRITE = {
  vertex: `${SHARED}
layout(location = 0) in vec4 disc;  // its middle and its radius
layout(location = 1) in vec4 colour;  // premultiplied, so that one with no alpha only adds light
out vec2 vCorner;
out vec4 vColour;
void main() {
  vCorner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  vColour = colour * clearness(distance(eye.xyz, disc.xyz));
  vec3 across = normalize(right.xyz) * vCorner.x + normalize(up.xyz) * vCorner.y;
  gl_Position = camera * vec4(disc.xyz + across * disc.w, 1.0);
}`,
  fragment: `
in vec2 vCorner;
in vec4 vColour;
out vec4 pixel;
void main() {
  float left = max(1.0 - dot(vCorner, vCorner), 0.0);
  pixel = vColour * left * left * left;
}`,
};

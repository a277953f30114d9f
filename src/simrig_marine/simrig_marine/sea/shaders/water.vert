// Lays a square grid round the camera, and lifts it onto the waves. looks.py fills in each $name.
#version ogre_glsl_ver_330

vulkan_layout(OGRE_POSITION) in vec4 vertex;

vulkan(layout(ogre_P0) uniform Params {)
  uniform mat4 viewproj_matrix;
  uniform mat4 world_matrix;
  uniform vec3 camera_position;
  uniform float seconds;
vulkan(};)

vulkan_layout(location = 0) out block { vec3 place; vec3 normal; vec3 eye; } surface;
out gl_PerVertex { vec4 gl_Position; };

// Each has an amplitude, a frequency, a heading and a phase, as a `Ripple` does.
const vec4 SEA[$count] = vec4[]($ripples);
const vec4 SWELL = $swell;
const float GRAVITY = $gravity, TAU = 6.283185307;

// A train has a height, a period and a heading. This returns z, and its slopes along x and y.
vec3 wave(vec4 ripple, vec3 train, vec2 at, vec2 cell) {
  float frequency = ripple.y * TAU / train.y, heading = ripple.z + train.z;
  vec2 k = frequency * frequency / GRAVITY * vec2(cos(heading), sin(heading));
  // What is too short for the cells would flicker.
  float amplitude = ripple.x * train.x * (1.0 - smoothstep(1.6, 3.2, dot(abs(k), cell)));
  float angle = dot(k, at) - frequency * seconds + ripple.w;
  return amplitude * vec3(cos(angle), -sin(angle) * k);
}

float wavelength(vec3 train) {
  return train.x > 1e-4 ? GRAVITY * train.y * train.y / TAU : 500.0;
}

void main() {
  // The model's pose is the weather: see `pose_for`.
  mat4 pose = world_matrix;
  vec3 sea = pose[3].xyz;
  vec3 swell = vec3(atan(pose[1].z, pose[2].z), -asin(pose[0].z), atan(pose[0].y, pose[0].x));
  swell.xy /= $radians_per_unit;

  // Cells of one size near the camera, and ever wider ones beyond.
  float finest = clamp(min(wavelength(sea), wavelength(swell)) / 50.0, 0.05, 1.0);
  vec2 index = round(vertex.xy / $spacing), beyond = max(abs(index) - $even_cells, 0.0);
  float growth = log(600.0 / finest / 4.0) / $growing_cells;
  vec2 cell = finest * exp(growth * beyond);
  vec2 offset = finest * (abs(index) - beyond) + (cell - finest) / growth;
  vec2 at = finest * round(camera_position.xy / finest) + sign(index) * offset;

  vec3 lift = swell.x > 1e-4 ? wave(SWELL, swell, at, cell) : vec3(0.0);
  for (int n = 0; sea.x > 1e-4 && n < $count; n++) lift += wave(SEA[n], sea, at, cell);
  surface.place = vec3(at, lift.x);
  surface.normal = vec3(-lift.yz, 1.0);
  surface.eye = camera_position - surface.place;
  gl_Position = viewproj_matrix * vec4(surface.place, 1.0);
}

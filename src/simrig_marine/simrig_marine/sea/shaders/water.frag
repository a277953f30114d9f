// The water's own colour, and the sky's where it is seen aslant. looks.py fills in each $name.
#version ogre_glsl_ver_330

vulkan_layout(location = 0) in block { vec3 place; vec3 normal; vec3 eye; } surface;
vulkan_layout(location = 0) out vec4 pixel;

const vec4 WATER = $colour;
const vec3 SKY = vec3(0.55, 0.7, 0.88), TOWARDS_SUN = normalize(vec3(-0.55, -0.5, 0.65));

void main() {
  if (any(greaterThan(abs(surface.place.xy - $centre), $size / 2.0))) discard;
  vec3 normal = normalize(surface.normal);
  float facing = max(0.01, abs(dot(normal, normalize(surface.eye))));
  vec3 lit = WATER.rgb * 0.65 * max(0.2, dot(normal, TOWARDS_SUN));
  // Light that comes aslant has come through more water.
  float opacity = 1.0 - pow(1.0 - min(WATER.a, 0.999), 1.0 / facing);
  pixel = vec4(mix(lit, SKY, 0.45 * pow(1.0 - facing, 8.0)), opacity);
}

#version 100
precision highp float;
varying vec2 uv;
uniform sampler2D Texture;
uniform vec4 _Time;
uniform vec2 view;     // Its size in its own pixels.
uniform vec3 lamps[3]; // Each lamp's place in those pixels, and its reach.

void main() {
    // Whole pixels of the view, so that the light is as chunky as the art.
    vec2 here = floor(uv * view) + 0.5;
    vec3 light = vec3(0.08, 0.09, 0.2);
    for (int lamp = 0; lamp < 3; lamp++) {
        float reach = lamps[lamp].z * (1.0 + 0.03 * sin(9.0 * _Time.x + 2.0 * float(lamp)));
        light += vec3(1.5, 1.2, 0.75) * (1.0 - smoothstep(0.0, reach, distance(here, lamps[lamp].xy)));
    }
    gl_FragColor = vec4(texture2D(Texture, uv).rgb * light, 1.0);
}

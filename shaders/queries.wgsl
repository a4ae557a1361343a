{# The entry point that runs `fetch` of fetch.wgsl on each query. This is a minijinja template. #}
// The descriptor's numbers. They are not constants, so that changing one compiles nothing.
struct Settings {
    border: vec4<{{ scalar }}>,
    bias: f32,
    min_level: f32,
    max_level: f32,
    max_anisotropy: f32,
    texel_count: f32,
    row_length: u32,
}

@group(1) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(1) var<storage, read_write> results: array<vec4<{{ scalar }}>>;
// A query is one texel of each of these, four columns to a texture.
{% for part in range(parts) %}
@group(1) @binding({{ 2 + part }}) var queries_{{ part }}: texture_2d<f32>;
{% endfor %}

{% macro column(index) %}query_{{ index // 4 }}.{{ "xyzw"[index % 4] }}{% endmacro %}
{% macro vector(first) %}
{{ ["f32", "vec2f", "vec3f"][coordinates - 1] }}({% for axis in range(coordinates) %}{{ column(first + axis) }}, {% endfor %})
{%- endmacro %}
{% set extra = coordinates + (1 if layered else 0) %}
@compute @workgroup_size({{ workgroup_size }})
fn main(@builtin(global_invocation_id) id: vec3u) {
{% for part in range(parts) %}
    let query_{{ part }} = textureLoad(queries_{{ part }}, id.xy, 0);
{% endfor %}
    results[id.y * settings.row_length + id.x] = fetch(
        {{ vector(0) }},
{% if layered %}
        u32(i32({{ column(coordinates) }})),
{% endif %}
{% if fetch == "lod" %}
        {{ column(extra) }},
{% elif fetch == "gather" %}
        u32({{ column(extra) }}),
{% elif fetch == "grad" %}
        {{ vector(extra) }},
        {{ vector(extra + coordinates) }},
{% endif %}
    );
}

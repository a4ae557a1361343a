{# The entry point that runs `fetch` of fetch.wgsl on each query. This is a minijinja template. #}
// The descriptor's numbers. They are not constants, so that changing one compiles nothing.
struct Settings {
    border: vec4<{{ scalar }}>,
    bias: f32,
    min_level: f32,
    max_level: f32,
    max_anisotropy: f32,
    texel_count: f32,
    column_length: u32,
}

@group(1) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(1) var<storage, read> queries: array<f32>; // one whole column after another
@group(1) @binding(2) var<storage, read_write> results: array<vec4<{{ scalar }}>>;

{% macro column(index) %}queries[{{ index }}u * settings.column_length + id.x]{% endmacro %}
{% macro vector(first) %}
{{ ["f32", "vec2f", "vec3f"][coordinates - 1] }}({% for axis in range(coordinates) %}{{ column(first + axis) }}, {% endfor %})
{%- endmacro %}
{% set extra = coordinates + (1 if layered else 0) %}
@compute @workgroup_size({{ workgroup_size }})
fn main(@builtin(global_invocation_id) id: vec3u) {
    results[id.x] = fetch(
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

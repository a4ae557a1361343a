//! Reading descriptors from source code.

use proptest::prelude::*;
use strum::IntoEnumIterator;
use texelscope::backend::Support;
use texelscope::descriptor::{self, AddressMode, Field, FilterMode, Overrides, ReadMode};
use texelscope::export::import::{self, Api, Imported, Language};
use texelscope::export::{self, Request, Target};
use texelscope::preset::Preset;
use texelscope::texture::{Format, Layout, Shape};
use texelscope::{Descriptor, Fetch};

use crate::common;

/// Reads with the language given, and checks that guessing it gives the same.
fn read(source: &str, language: Language) -> Vec<Imported> {
    let all = import::read(source, Some(language)).unwrap();
    assert_eq!(import::read(source, None).unwrap(), all, "{source}");
    all
}

fn only(source: &str, language: Language) -> Imported {
    let mut all = read(source, language);
    assert_eq!(all.len(), 1, "{all:#?}");
    all.remove(0)
}

/// `base` with `field=value` assignments, which are separated by spaces.
fn with(base: Descriptor, assignments: &str) -> Descriptor {
    let mut overrides = Overrides::default();
    assignments.split_whitespace().for_each(|assignment| overrides.assign(assignment).unwrap());
    overrides.apply(base)
}

fn zeroed(assignments: &str) -> Descriptor {
    with(Descriptor::ZEROED, assignments)
}

fn wgpu_default(assignments: &str) -> Descriptor {
    let defaults = "addressMode=clamp filterMode=point mipmapFilterMode=point maxMipmapLevelClamp=32";
    with(with(Descriptor::default(), defaults), assignments)
}

fn problems(import: &Imported) -> Vec<(&str, usize)> {
    import.problems.iter().map(|problem| (problem.name.as_str(), problem.line)).collect()
}

#[track_caller]
fn assert_clean(source: &str, language: Language, expected: Descriptor) {
    let import = only(source, language);
    assert_eq!((import.descriptor, &import.problems[..]), (expected, &[][..]), "{source}");
}

#[test]
fn reads_a_whole_cuda_file() {
    let source = r#"
#include <cuda_runtime.h>
#define ANISO (2 * 4) // eight
constexpr float kBias = -0.5f;
namespace look { enum { Levels = 4, More }; }
__global__ void draw(cudaTextureObject_t t, float *__restrict__ out) { out[0] = tex2D<float>(t, .5f, .5f); }

cudaTextureObject_t make(cudaArray_t array) {
    struct cudaTextureDesc td;
    std::memset((void *)&td, 0, sizeof td);
    // td.sRGB = 1;
    /* td.maxAnisotropy = 3; */
    puts("td.seamlessCubemap = 1;");
    td.addressMode[0] = td.addressMode[1] = cudaAddressModeMirror;
    td.filterMode = cudaTextureFilterMode::cudaFilterModeLinear;
    td.readMode = (cudaTextureReadMode)1;
    td.normalizedCoords = true;
    td.maxAnisotropy = ANISO;
    td.mipmapLevelBias = kBias;
    td.maxMipmapLevelClamp = static_cast<float>(look::More - 1) / 8;
    for (int i = 0; i < 3; ++i) td.borderColor[i] = i * .25f;
#if 0
    td.disableTrilinearOptimization = 1;
#endif
    cudaTextureObject_t texture = 0;
    CHECK(cudaCreateTextureObject(&texture, &resource, &td, nullptr));
    draw<<<1, 32>>>(texture, nullptr);
    td.sRGB = 1;
    return texture;
}"#;
    let expected = zeroed(
        "addressMode=mirror,mirror filterMode=linear readMode=normalizedFloat normalizedCoords=1 maxAnisotropy=8 \
         mipmapLevelBias=-0.5 maxMipmapLevelClamp=0.5 borderColor=0,0.25,0.5,0",
    );
    assert_clean(source, Language::Cpp, expected);
    let import = only(&format!("\u{feff}{}", source.replace('\n', "\r\n")), Language::Cpp);
    assert_eq!((import.name.as_str(), import.line, import.api), ("td", 9, Api::CudaRuntime));
    assert_eq!(import.descriptor, expected);
}

#[test]
fn reads_each_way_of_filling_a_c_struct() {
    let (clamp, linear) = ("cudaAddressModeClamp", "cudaFilterModeLinear");
    let rest =
        format!("d.addressMode[0] = d.addressMode[1] = d.addressMode[2] = {clamp}; d.filterMode = {linear};");
    let pointed = rest.replace("d.", "p->");
    for body in [
        format!("cudaTextureDesc d = {{}}; {rest}"),
        format!("cudaTextureDesc d{{}}; {rest}"),
        format!("cudaTextureDesc d = {{0}}; {rest}"),
        format!("static cudaTextureDesc d; {rest}"),
        format!("auto d = cudaTextureDesc{{}}; {rest}"),
        format!("auto d = cudaTextureDesc(); {rest}"),
        format!("cudaTextureDesc d; d = {{}}; {rest}"),
        format!("typedef struct cudaTextureDesc T; T d = {{}}; {rest}"),
        format!("using T = cudaTextureDesc; T d = {{}}; {rest}"),
        format!("cudaTextureDesc d = {{}}; cudaTextureDesc *p = &d; {pointed}"),
        format!("cudaTextureDesc e = {{}}; auto &d = e; {rest}"),
        format!(
            "cudaTextureDesc d = {{ .addressMode = {{{clamp}, {clamp}, {clamp}}}, .filterMode = {linear} }};"
        ),
        format!("cudaTextureDesc d = {{ {{{clamp}, {clamp}, {clamp}}}, {linear} }};"),
        format!("cudaTextureDesc d = {{ {clamp}, {clamp}, {clamp}, {linear} }};"),
        "cudaTextureDesc d = { .filterMode = 1, .addressMode[0] = 1, .addressMode[1] = 1, 1 };".into(),
        format!("cudaTextureDesc d{{.filterMode = {linear}}}; for (auto &m : d.addressMode) m = {clamp};"),
        format!("cudaTextureDesc d{{.filterMode = {linear}}}; std::fill_n(d.addressMode, 3, {clamp});"),
        format!(
            "cudaTextureDesc d{{.filterMode = {linear}}}; std::fill(d.addressMode, d.addressMode + 3, {clamp});"
        ),
        format!("cudaTextureDesc d = {{}}; const bool on = true; if (on) {{ {rest} }} else d.sRGB = 1;"),
        format!("cudaTextureDesc d = {{}}; if (unknown) {{ {rest} }} else {{ {rest} }}"),
    ] {
        let expected = zeroed("addressMode=clamp filterMode=linear");
        assert_clean(&format!("void f() {{ {body} }}"), Language::Cpp, expected);
        assert_clean(&body, Language::Cpp, expected);
    }
}

#[test]
fn the_driver_struct_inverts_the_read_mode() {
    assert_clean("CUDA_TEXTURE_DESC d = {};", Language::Cpp, zeroed("readMode=normalizedFloat"));
    let source =
        "CUDA_TEXTURE_DESC d = {}; unsigned flags = CU_TRSF_SRGB | CU_TRSF_SEAMLESS_CUBEMAP; flags |= 0x2u;
                  d.flags = flags | CU_TRSF_READ_AS_INTEGER; d.flags &= ~CU_TRSF_SEAMLESS_CUBEMAP;";
    assert_clean(source, Language::Cpp, zeroed("sRGB=1 normalizedCoords=1"));
}

#[test]
fn a_conditional_flag_leaves_the_other_flags_known() {
    let import = only(
        "void f(bool srgb) {\nCUDA_TEXTURE_DESC d = {};\nd.flags = CU_TRSF_NORMALIZED_COORDINATES;\nif (srgb)\nd.flags |= CU_TRSF_SRGB;\n}",
        Language::Cpp,
    );
    assert_eq!(problems(&import), [("flags (SRGB, for sRGB)", 5)]);
    assert!(import.descriptor.normalized_coords && import.overrides.contains(Field::NormalizedCoords));
    assert!(!import.overrides.contains(Field::Srgb));
}

#[test]
fn what_is_not_a_constant_is_reported_and_never_guessed() {
    for (before, assignment) in [
        ("", "d.maxAnisotropy = parameter;"),
        ("", "d.maxAnisotropy = global;"),
        ("", "d.maxAnisotropy = settings.level;"),
        ("", "d.maxAnisotropy = other::kShadowed;"),
        ("", "d.maxAnisotropy = kShadowed;"),
        ("", "d.maxAnisotropy = parameter ? 4 : 8;"),
        ("", "if (parameter) d.maxAnisotropy = 4;"),
        ("", "switch (parameter) { case 1: d.maxAnisotropy = 4; break; default: d.maxAnisotropy = 8; }"),
        ("", "while (more()) d.maxAnisotropy = 4;"),
        ("int n = 4; scanf(\"%d\", &n);", "d.maxAnisotropy = n;"),
        ("int n = 4; adjust(n);", "d.maxAnisotropy = n;"),
        ("int n = 4; std::cin >> n;", "d.maxAnisotropy = n;"),
        ("int n = 4; while (more()) n++;", "d.maxAnisotropy = n;"),
        ("int n = 4; if (parameter) n = 8;", "d.maxAnisotropy = n;"),
        ("int n = 4; auto change = [&] { n = 8; }; run(change);", "d.maxAnisotropy = n;"),
        ("", "*(float *)&d.maxAnisotropy = 4;"),
        ("", "query(&d.maxAnisotropy);"),
        ("", "read(d.maxAnisotropy);"),
        ("", "file >> width >> d.maxAnisotropy;"),
    ] {
        let source = format!(
            "int global = 2; const int kShadowed = 2;\nvoid f(int parameter, int kShadowed) {{ {before}\n\
             cudaTextureDesc d = {{}}; d.sRGB = 1;\n{assignment}\n}}"
        );
        let import = only(&source, Language::Cpp);
        assert_eq!(problems(&import), [("maxAnisotropy", 4)], "{source}");
        assert_eq!(import.descriptor, zeroed("sRGB=1"), "{source}");
        assert!(!import.overrides.contains(Field::MaxAnisotropy));
    }
}

#[test]
fn says_where_a_struct_may_hold_more_than_the_code_shows() {
    for (source, words) in [
        ("void f() { cudaTextureDesc d; d.sRGB = 1; }", "never zeroed"),
        ("void f(cudaTextureDesc &d) { d.sRGB = 1; }", "code that is not here"),
        ("void f() { cudaTextureDesc d = defaults(); d.sRGB = 1; }", "code that is not here"),
        ("void f() { cudaTextureDesc d = {}; d.sRGB = 1; tweak(&d); }", "may change it"),
        (
            "void f() { m.desc.sRGB = 1; cudaCreateTextureObject(&t, &r, &m.desc, 0); }",
            "code that is not here",
        ),
        ("d.sRGB = 1; d.filterMode = cudaFilterModePoint;", "code that is not here"),
        ("cudaTextureDesc d = {}; d.sRGB = 1; d.normalisedCoords = 1;", "not a member"),
        ("hipTextureDesc d = {}; d.sRGB = 1; d.seamlessCubemap = 1;", "not a member"),
        ("cudaTextureDesc d = {}; d.sRGB = 1; d.addressMode[3] = 1;", "has 3 parts"),
        ("cudaTextureDesc d = {}; d.sRGB = 1; d.filterMode = 7;", "not one of its values"),
    ] {
        let import = only(source, Language::Cpp);
        assert_eq!(import.descriptor, zeroed("sRGB=1"), "{source}");
        assert!(
            matches!(&import.problems[..], [one] if one.message.contains(words)),
            "{source}: {:?}",
            import.problems
        );
    }
}

#[test]
fn several_descriptors_are_kept_apart() {
    let source = "void a() { cudaTextureDesc d = {}; d.maxAnisotropy = 2; }
        void b() { hipTextureDesc d = {}; d.sRGB = 1;
            hipCreateTextureObject(&t, &r, &d, 0);
            d.filterMode = hipFilterModeLinear;
            hipCreateTextureObject(&u, &r, &d, 0);
            hipTextureDesc copy = d; copy.maxAnisotropy = 4; }";
    let found: Vec<_> =
        read(source, Language::Cpp).into_iter().map(|each| (each.line, each.api, each.descriptor)).collect();
    let expected = [
        (1, Api::CudaRuntime, zeroed("maxAnisotropy=2")),
        (3, Api::Hip, zeroed("sRGB=1")),
        (5, Api::Hip, zeroed("sRGB=1 filterMode=linear")),
        (6, Api::Hip, zeroed("sRGB=1 filterMode=linear maxAnisotropy=4")),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_member_is_read_where_it_is_filled() {
    let source = "class Texture {
        void create() { cudaCreateTextureObject(&object, &resource, &desc, nullptr); }
        Texture() { memset(&desc, 0, sizeof desc); this->desc.sRGB = 1; }
        cudaTextureDesc desc;
    };";
    assert_clean(source, Language::Cpp, zeroed("sRGB=1"));
}

#[test]
fn reads_cudarc() {
    let expected =
        zeroed("addressMode=border filterMode=linear normalizedCoords=1 maxMipmapLevelClamp=9 borderColor=1");
    for body in [
        "let mut d: sys::CUDA_TEXTURE_DESC = unsafe { std::mem::zeroed() };",
        "let mut d = unsafe { std::mem::zeroed::<CUDA_TEXTURE_DESC_st>() };",
        "let mut d = unsafe { MaybeUninit::<CUDA_TEXTURE_DESC>::zeroed().assume_init() };",
        "let mut d = CUDA_TEXTURE_DESC { maxAnisotropy: 0, ..unsafe { mem::zeroed() } };",
    ] {
        let source = format!(
            "fn f() {{ {body} d.addressMode = [sys::CUaddress_mode::CU_TR_ADDRESS_MODE_BORDER; 3];
             d.filterMode = CUfilter_mode_enum::CU_TR_FILTER_MODE_LINEAR; d.borderColor.fill(1_f32);
             d.flags = (CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_READ_AS_INTEGER) as u32;
             d.maxMipmapLevelClamp = (LEVELS - 1) as f32;
             unsafe {{ cuTexObjectCreate(&mut t, &r, &d as *const _, null()) }}; }}
             const LEVELS: usize = 10;"
        );
        assert_clean(&source, Language::Rust, expected);
        assert_eq!(only(&source, Language::Rust).api, Api::Cudarc);
    }
}

#[test]
fn reads_cupy() {
    let source = "
from cupy.cuda import runtime as rt, texture
from cupy.cuda.runtime import cudaFilterModeLinear as LINEAR

def make(array, srgb):
    modes = (MODE,) * 2  # not the third
    return texture.TextureDescriptor(modes, LINEAR, borderColors=[1, 1 / 2], normalizedCoords=True,
                                     sRGB=srgb, maxAnisotropy=None)

MODE = rt.cudaAddressModeBorder
";
    let import = only(source, Language::Python);
    let expected = "addressMode=border,border filterMode=linear borderColor=1,0.5,0,0 normalizedCoords=1";
    assert_eq!((import.api, import.descriptor), (Api::Cupy, zeroed(expected)));
    assert_eq!(problems(&import), [("sRGB", 8)]);

    let changed =
        "N = 1\ndef a():\n    global N\n    N = 2\ndef b():\n    return TextureDescriptor(maxAnisotropy=N)\n";
    assert_eq!(problems(&only(changed, Language::Python)), [("maxAnisotropy", 6)]);
}

#[test]
fn reads_wgpu_and_bevy_with_their_own_defaults() {
    let linear = "filterMode=linear mipmapFilterMode=linear";
    for (source, assignments) in [
        ("fn f() { device.create_sampler(&Default::default()); }", ""),
        ("fn f() { let s = device.create_sampler(&wgpu::SamplerDescriptor::default()); }", ""),
        (
            "fn f() { let mag_filter = wgpu::FilterMode::Linear; device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some(\"x\"), address_mode_v: AddressMode::ClampToBorder, mag_filter, min_filter: mag_filter,
                border_color: Some(SamplerBorderColor::OpaqueBlack), lod_min_clamp: 1., ..Default::default() }); }",
            "addressMode=clamp,border filterMode=linear borderColor=0,0,0,1 minMipmapLevelClamp=1",
        ),
        ("fn f() { image.sampler = ImageSampler::linear(); }", linear),
        (
            "fn f() { load(|s| s.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
                address_mode_u: ImageAddressMode::MirrorRepeat, anisotropy_clamp: 16, ..ImageSamplerDescriptor::linear() })); }",
            &format!("{linear} addressMode=mirror,clamp maxAnisotropy=16"),
        ),
        ("ImageSamplerDescriptor { address_mode_u: ImageAddressMode::Repeat, ..default() }", "addressMode=wrap,clamp"),
    ] {
        assert_clean(source, Language::Rust, wgpu_default(assignments));
        assert!(!only(source, Language::Rust).overrides.contains(Field::Srgb), "the view's format decides it");
    }
}

#[test]
fn reports_what_cuda_cannot_express() {
    let source = "let d = SamplerDescriptor {
        mag_filter: FilterMode::Linear,
        min_filter: FilterMode::Nearest,
        compare: Some(CompareFunction::Less),
        mipmap_filter: Quality::Linear.into(),
        ..Default::default() };";
    let import = only(source, Language::Rust);
    assert_eq!(problems(&import), [("min_filter", 3), ("compare", 4), ("mipmap_filter", 5)]);
    assert!(!import.overrides.contains(Field::FilterMode));
}

#[test]
fn refuses_sources_without_a_descriptor_or_past_the_limits() {
    let message = |source: &str| import::read(source, None).unwrap_err().to_string();
    assert!(message("").contains("no code here"));
    assert!(
        message("// cudaTextureDesc d = {};\nvoid f(const cudaTextureDesc *d);").contains("no code here")
    );
    assert!(message(&" ".repeat(import::MAX_BYTES + 1)).contains("limit"));
    let deep = format!("void f() {} cudaTextureDesc d = {{}}; {}", "{".repeat(5000), "}".repeat(5000));
    assert!(message(&deep).contains("nested"));
    let long = format!("int n = {}1; cudaTextureDesc d = {{}};", "1 + ".repeat(5000));
    assert_clean(&long, Language::Cpp, Descriptor::ZEROED);
}

#[test]
fn the_command_writes_a_preset_and_replaces_nothing_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let (source, preset) = (folder.path().join("a.cu"), folder.path().join("a.toml"));
    let code = "void f(int n) {\ncudaTextureDesc a = {};\na.maxAnisotropy = n;\ncudaTextureDesc b = {};\nb.sRGB = 1;\n}";
    std::fs::write(&source, code).unwrap();
    let command = format!("import {} -o {}", source.display(), preset.display());
    let output = common::run(&command);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && said.contains("line 3: maxAnisotropy") && said.contains("b (line 4)"),
        "{said}"
    );
    assert!(!Preset::load(&preset).unwrap().descriptor.contains(Field::MaxAnisotropy));
    let checked =
        common::run_json(&format!("check pattern:checker --mips box --preset {}", preset.display()));
    assert!(
        checked["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["field"] == "maxMipmapLevelClamp")
    );

    assert_eq!(common::run(&format!("{command} --name b")).status.code(), Some(2));
    assert_eq!(common::run_json(&format!("{command} --name b --force"))["line"], 4);
    assert_eq!(Preset::load(&preset).unwrap().descriptor.apply(Descriptor::default()), zeroed("sRGB=1"));
}

fn any_descriptor() -> impl Strategy<Value = Descriptor> {
    let address = || prop::sample::select(AddressMode::iter().collect::<Vec<_>>());
    let filter = || prop::sample::select(FilterMode::iter().collect::<Vec<_>>());
    let real = || prop_oneof![Just(0.0f32), Just(1.0), -20.0f32..20.0, prop::num::f32::NORMAL];
    let border = prop_oneof![
        Just([0.0; 4]),
        Just([1.0; 4]),
        Just([0.0, 0.0, 0.0, 1.0]),
        [real(), real(), real(), real()]
    ];
    (
        [address(), address(), address()],
        [filter(), filter()],
        any::<[bool; 5]>(),
        border,
        0..40u32,
        [real(), real(), real()],
    )
        .prop_map(|(address_mode, filters, flags, border_color, max_anisotropy, levels)| Descriptor {
            address_mode,
            filter_mode: filters[0],
            read_mode: if flags[0] { ReadMode::NormalizedFloat } else { ReadMode::ElementType },
            srgb: flags[1],
            border_color,
            normalized_coords: flags[2],
            max_anisotropy,
            mipmap_filter_mode: filters[1],
            mipmap_level_bias: levels[0],
            min_mipmap_level_clamp: levels[1],
            max_mipmap_level_clamp: levels[2],
            disable_trilinear_optimization: flags[3],
            seamless_cubemap: flags[4],
        })
}

fn round_trip(target: &str, layout: Layout, descriptor: Descriptor) -> (export::Export, Imported) {
    let request = Request::new(layout, descriptor, Fetch::Base);
    let export = export::export(Target::named(target).unwrap(), &request).unwrap();
    let file = &export.files[0];
    let mut all = import::read(&file.text, Language::of(file.name.as_ref())).unwrap();
    // wgpu blends two samplers to emulate a border colour.
    assert!(all.len() == 1 || target == "wgpu", "{}", file.text);
    assert_eq!(all[0].problems, [], "{}", file.text);
    assert_eq!(all[0].api.to_string(), target);
    (export, all.remove(0))
}

proptest! {
    #![proptest_config(common::seeded(48))]

    #[test]
    fn export_then_import_keeps_every_field_that_the_struct_holds(descriptor in any_descriptor(), is_float: bool) {
        use Field::*;
        let format = if is_float { Format::FLOAT4 } else { Format::UCHAR4 };
        let shape = if descriptor.seamless_cubemap { Shape::Cube } else { Shape::D2 };
        let plain = Layout::new(format, shape, [8, 8, 1]);
        let descriptor = descriptor::check(&descriptor, &plain).nearest_valid;
        let newest = [DisableTrilinearOptimization, SeamlessCubemap];
        let mips = [MipmapFilterMode, MipmapLevelBias, MinMipmapLevelClamp, MaxMipmapLevelClamp];
        for (target, layout, absent) in [
            ("cuda-runtime", plain.mipmapped(4), vec![]),
            ("cuda-driver", plain.mipmapped(4), vec![]),
            ("cudarc", plain.mipmapped(4), vec![]),
            ("hip", plain.mipmapped(4), newest.to_vec()),
            ("cupy", plain, [&newest[..], &mips].concat()),
        ] {
            // A struct without the seamless flag is given other address modes to come near it.
            let descriptor = Descriptor { seamless_cubemap: descriptor.seamless_cubemap && absent.is_empty(), ..descriptor };
            let (export, import) = round_trip(target, layout, descriptor);
            let mut changed = import.descriptor.differences(&descriptor);
            changed.retain(|field| !absent.contains(field));
            prop_assert_eq!(changed, [], "{}", export.files[0].text);
        }
    }

    #[test]
    fn export_then_import_keeps_what_a_wgpu_sampler_holds(descriptor in any_descriptor(), is_bevy: bool) {
        use Field::*;
        let layout = Layout::new(Format::UCHAR4, Shape::D3, [8; 3]).mipmapped(4);
        let descriptor = Descriptor { read_mode: descriptor::ReadMode::NormalizedFloat, seamless_cubemap: false, ..descriptor };
        let effective = descriptor::check(&descriptor, &layout).effective().unwrap();
        let target = if is_bevy { "bevy" } else { "wgpu" };
        // Where the shader filters by itself, there is no sampler to read.
        let text = &export::export(Target::named(target).unwrap(), &Request::new(layout, descriptor, Fetch::Base)).unwrap().files[0].text;
        prop_assume!(text.contains("SamplerDescriptor"));
        let (export, import) = round_trip(target, layout, descriptor);
        // A field that the shader emulates, or that is lost, is not in the sampler.
        let held = [AddressMode, FilterMode, MaxAnisotropy, MipmapFilterMode, MinMipmapLevelClamp, MaxMipmapLevelClamp];
        let is_native = |field: &Field| export.fields.iter().any(|entry| entry.field == *field && entry.support == Support::Native);
        let mut changed = import.descriptor.differences(&effective);
        changed.retain(|field| held.contains(field) && is_native(field));
        prop_assert_eq!(changed, [], "{}", export.files[0].text);
    }

    #[test]
    fn damaged_code_never_panics(cuts in prop::collection::vec((0.0..1.0f64, 0..12usize), 1..6), target in 0..4usize) {
        let layout = Layout::new(Format::UCHAR4, Shape::D2, [8, 8, 1]);
        let (export, _) = round_trip(["cuda-runtime", "cuda-driver", "cudarc", "cupy"][target], layout, Descriptor::default());
        let mut letters: Vec<char> = export.files[0].text.chars().collect();
        for (place, length) in cuts {
            let start = (place * letters.len() as f64) as usize;
            letters.splice(start..(start + length).min(letters.len()), ['é']);
        }
        let (source, lines) = (String::from_iter(&letters), export.files[0].text.lines().count());
        for language in Language::iter() {
            for import in import::read(&source, Some(language)).unwrap_or_default() {
                prop_assert!(import.problems.iter().all(|problem| (1..=lines).contains(&problem.line)));
            }
        }
    }
}

#[test]
fn a_stored_lambda_does_not_freeze_the_descriptor_where_it_is_defined() {
    let source = "void f() {
        cudaTextureDesc d = {};
        auto make = [&] { cudaCreateTextureObject(&tex, &res, &d, nullptr); };
        d.filterMode = cudaFilterModeLinear;
        make();
    }";
    let all = read(source, Language::Cpp);
    let trusted: Vec<_> = all.iter().filter(|found| found.problems.is_empty()).collect();
    assert!(!all.is_empty());
    assert!(trusted.iter().all(|found| found.descriptor == zeroed("filterMode=linear")), "{all:#?}");
}

#[test]
fn a_macro_means_what_its_text_does() {
    for (macros, statement, expected) in [
        (
            "#define TOP 10\n#define N TOP + 1 // levels",
            "d.maxMipmapLevelClamp = N / 2;",
            "maxMipmapLevelClamp=10",
        ),
        ("#define N 4+4\n#define ALIAS N", "d.maxAnisotropy = ALIAS*2;", "maxAnisotropy=12"),
        ("#define N 4+4\n#define TWICE (N * 2)", "d.maxAnisotropy = 1 + TWICE;", "maxAnisotropy=13"),
        (
            "#define N 3 - 1",
            "d.mipmapLevelBias = -N; d.maxAnisotropy = N;",
            "mipmapLevelBias=-4 maxAnisotropy=2",
        ),
        ("#define LINEAR d.filterMode = cudaFilterModeLinear", "LINEAR;", "filterMode=linear"),
        ("#define BOTH d.sRGB = 1; \\\n d.normalizedCoords = 1;", "BOTH;", "sRGB=1 normalizedCoords=1"),
        ("#define TAPS(n) d.maxAnisotropy = n * 2", "TAPS(1 + 3);", "maxAnisotropy=7"),
        (
            "#define Q 2\n#define HIGH Q > 1",
            "\n#if HIGH && defined(Q) && defined Q\nd.sRGB = 1;\n#endif\n",
            "sRGB=1",
        ),
        (
            "#define LINEAR d.filterMode = cudaFilterModeLinear;",
            "LINEAR\nd.sRGB = 1;",
            "filterMode=linear sRGB=1",
        ),
        ("#define SET(f, v) do { d.f = v; } while (0)", "SET(maxAnisotropy, 8);", "maxAnisotropy=8"),
        (
            "#define MODE(m) cudaFilterMode ## m\n#define TD d",
            "TD.filterMode = MODE(Linear);",
            "filterMode=linear",
        ),
        (
            "#define RED 1.f, 0.f, 0.f, 1.f",
            "float c[4] = {RED}; memcpy(d.borderColor, c, sizeof c);",
            "borderColor=1,0,0,1",
        ),
        (
            "#define ON\n#define OFF\n#undef OFF",
            "\n#ifdef ON\nd.sRGB = 1;\n#endif\n#ifdef OFF\nd.sRGB = 0;\n#endif\n",
            "sRGB=1",
        ),
        (
            "#define N 2\nauto s = R\"(\n#define N 3\n)\";",
            "puts(\"N\"); d.maxAnisotropy = N;",
            "maxAnisotropy=2",
        ),
    ] {
        let source = format!("{macros}\nvoid f() {{ cudaTextureDesc d = {{}}; {statement} }}");
        assert_clean(&source, Language::Cpp, zeroed(expected));
    }
    let unsure = "#ifdef BIG\n#define N 4+4\n#else\n#define N 1+1\n#endif\ncudaTextureDesc d = {}; d.maxAnisotropy = N*2;";
    assert_eq!(problems(&only(unsure, Language::Cpp)), [("maxAnisotropy", 6)]);
    let unsure = "#ifdef BIG\n#define SET d.sRGB = 1\n#endif\nvoid f() { cudaTextureDesc d = {};\nSET; }";
    assert_eq!(problems(&only(unsure, Language::Cpp)), [("d", 5)]);

    let doubling: String = (0..30).map(|n| format!("#define M{} M{n} + M{n}\n", n + 1)).collect();
    let refusal = import::read(&(doubling + "cudaTextureDesc d = {M30};"), Some(Language::Cpp)).unwrap_err();
    assert!(refusal.to_string().contains("expand past the limit"));
}

#[test]
fn two_classes_keep_their_own_members_and_constants() {
    let class =
        |name, taps| format!("struct {name} {{ static const int K = {taps}; cudaTextureDesc d{{}}; }};\n");
    let make = |name| {
        format!("void {name}::make() {{ d.maxAnisotropy = K; cudaCreateTextureObject(&t, &r, &d, 0); }}\n")
    };
    let source =
        [class("A", 4), class("B", 16), "A::A() { d.sRGB = 1; }\n".into(), make("A"), make("B")].concat();
    let found: Vec<_> = read(&source, Language::Cpp).iter().map(|import| import.descriptor).collect();
    assert_eq!(found, [zeroed("sRGB=1 maxAnisotropy=4"), zeroed("maxAnisotropy=16")]);
}

#[test]
fn what_another_function_sets_is_never_missed() {
    let create = "cudaCreateTextureObject(&t, &r, &d, 0);";
    let linear = "d.filterMode = cudaFilterModeLinear;";
    for source in [
        format!(
            "struct T {{ cudaTextureDesc d; T() {{ memset(&d, 0, sizeof d); d.sRGB = 1; set(); {create} }}\nvoid set() {{ {linear} }} }};"
        ),
        format!(
            "class T {{ cudaTextureDesc d; }};\nT::T() {{ d = {{}}; {linear} }}\nvoid T::make() {{ d.sRGB = 1; {create} }}"
        ),
        format!(
            "cudaTextureDesc d;\nvoid set() {{ {linear} }}\nvoid make() {{ set(); d.sRGB = 1; {create} }}"
        ),
    ] {
        let import = only(&source, Language::Cpp);
        assert_eq!(import.descriptor, zeroed("sRGB=1 filterMode=linear"), "{source}");
        assert_eq!(problems(&import), [("filterMode", 2)], "{source}");
    }

    let contested = format!(
        "cudaTextureDesc d;\nvoid set() {{ {linear} }}\nvoid make() {{ d.filterMode = cudaFilterModePoint; set(); {create} }}"
    );
    assert!(!only(&contested, Language::Cpp).overrides.contains(Field::FilterMode));

    // Functions that each start afresh have nothing to do with each other.
    let apart = format!(
        "cudaTextureDesc d;\nvoid a() {{ memset(&d, 0, sizeof d); {linear} {create} }}\nvoid b() {{ d = {{}}; d.sRGB = 1; {create} }}"
    );
    let found: Vec<_> =
        read(&apart, Language::Cpp).into_iter().map(|it| (it.descriptor, it.problems)).collect();
    assert_eq!(found, [(zeroed("filterMode=linear"), vec![]), (zeroed("sRGB=1"), vec![])]);
}

#[test]
fn a_legacy_texture_reference_keeps_its_normalized_coordinates() {
    let source =
        "texture<float, 2> tex; void f() { tex.filterMode = cudaFilterModeLinear; tex.normalized = true; }";
    assert_eq!(only(source, Language::Cpp).descriptor, zeroed("filterMode=linear normalizedCoords=1"));
}

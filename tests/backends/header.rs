//! Exported headers: executed as C++ on the host, and compiled by NVRTC and hiprtc.

use crate::support::exact;
use isokern::prelude::*;
use isokern::{Header, device_fn};
use isokern_test_support::or_skip;
use std::fs;
use std::process::Command;

const PRIMES: [u64; 8] = [2, 3, 5, 7, 11, 13, 17, 19];

#[derive(Clone, Copy, DeviceType)]
struct Hit {
    layer: u8,
    charge: f64,
    position: [f32; 2],
}

#[derive(Clone, Copy, DeviceType)]
#[allow(clippy::enum_variant_names, reason = "C++ forbids a member with its struct's name")]
enum Seen {
    Nothing,
    Hit(Hit),
    Seen { count: usize },
}

#[derive(DeviceType)]
struct Gains<'a> {
    by_layer: &'a [f32],
    offset: Option<&'a f32>,
}

#[gpu_hd]
impl Gains<'_> {
    fn apply(&self, hit: &mut Hit) -> f32 {
        // The struct's pointer meets one to a local.
        let gain = self.by_layer[hit.layer as usize];
        hit.charge = hit.charge * f64::from(gain) + f64::from(*self.offset.unwrap_or(&gain));
        math::exp(hit.position[0]) * hit.position[1] + gain
    }
}

#[gpu_hd]
fn strongest(hits: &[Hit]) -> Seen {
    match hits {
        [] => Seen::Nothing,
        [only] => Seen::Hit(*only),
        _ => Seen::Seen { count: hits.len() },
    }
}

#[gpu_hd]
#[inline(never)]
fn scramble(words: &mut [u64], (status, new): (usize, i16)) -> (f32, [usize; 2], [u64; 2]) {
    for word in words.iter_mut() {
        let overflows = word.checked_mul(PRIMES[status]).is_none();
        *word = u64::from(word.leading_zeros() + 100 * word.count_ones()) << u32::from(overflows);
    }
    (0.0 - new as f32, [status; 2], [1; 2])
}

#[gpu_hd]
fn ratio<T: std::ops::Div<Output = T>>(a: T, b: T) -> Option<T> {
    Some(a / b)
}

fn header() -> Header {
    Header::new("demo::hits")
        .function("apply", device_fn!(Gains::apply))
        .function("strongest", device_fn!(strongest))
        .function("scramble", device_fn!(scramble))
        .function("ratio", device_fn!(ratio::<f32>))
        .ty::<Option<f32>>("Quotient")
}

const MAIN: &str = r#"
#include <cstdint>
#include <cstring>
using namespace demo::hits;
template <class T> unsigned long bits(T x) { unsigned long y = 0; memcpy(&y, &x, sizeof x); return y; }

int main(int one, char**) {
    Status status;
    const float gains[] = {1.1f * one, 0.7f}, offset = 0.3f;
    Hit hit{1, 0.1, {{0.9f * one, 3.3f}}};
    float first = apply(Gains{{gains, 2}, {Option_f32::None, nullptr}}, hit, status);
    apply(Gains{{gains, 2}, {Option_f32::Some, &offset}}, hit, status);
    printf("%lx %lx\n", bits(first), bits(hit.charge));

    Seen seen = strongest({&hit, 1}, status);
    printf("%d %g %d\n", seen.tag == Seen::Hit, seen.hit.position[1], strongest({}, status).tag);

    std::uint64_t words[] = {0, UINT64_MAX / 3};
    auto parts = scramble({words, 2}, {2, short(one - 1)}, status);
    printf("%lu %lu %lx %lu\n", words[0], words[1], bits(parts.v0), parts.v1[1]);
    printf("%lx %d\n", bits(ratio(one - 1, one - 1, status).some), status.ok());

    hit.layer = 2;
    float failed = apply(Gains{{gains, 2}, {}}, hit, status);
    scramble({words, 2}, {8, 0}, status);
    printf("%g %s\n%s\n", failed, status.message(), why_bits_differ() ? "differs" : "identical");
}
"#;

const KERNEL: &str = r#"
using namespace demo::hits;
extern "C" __global__ void entry(Gains gains, Hit* hits, unsigned long* words, const char** why) {
    Status status;
    Hit& hit = hits[threadIdx.x];
    hit.position[0] = ratio(apply(gains, hit, status), hit.position[1], status).some;
    scramble({words, strongest({hits, 9}, status).seen_count}, {hit.layer, 0}, status);
    *why = status.ok() ? why_bits_differ() : status.message();
}
"#;

/// What the program prints, or what the compiler says against it.
fn execute(header: &Header, main: &str, flags: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("exported.hpp"), header.print().unwrap()).unwrap();
    let twice = "#include \"exported.hpp\"\n".repeat(2);
    fs::write(folder.path().join("main.cpp"), twice + main).unwrap();
    let script =
        format!("${{CXX:-c++}} -std=c++17 -Wall -Wextra -Werror {flags} main.cpp && ./a.out");
    let output = Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn cpp_gets_the_bits_that_rust_does() {
    let mut hit = Hit { layer: 1, charge: 0.1, position: [0.9, 3.3] };
    let first = Gains { by_layer: &[1.1, 0.7], offset: None }.apply(&mut hit);
    Gains { by_layer: &[1.1, 0.7], offset: Some(&0.3) }.apply(&mut hit);
    let expected = format!(
        "{:x} {:x}\n1 3.3 0\n64 6402 0 2\n7fc00000 1\n\
         0 header.rs:37: index out of bounds\nidentical\n",
        first.to_bits(),
        hit.charge.to_bits()
    );
    for flags in ["-O0 -fsanitize=address,undefined", "-O3 -march=native -ffp-contract=off"] {
        assert_eq!(execute(&header(), MAIN, flags).unwrap_or_else(|it| panic!("{it}")), expected);
    }
}

#[test]
fn vendors_compilers_accept_it() {
    let text = header().print().unwrap() + KERNEL;
    if or_skip("NVRTC", isokern_backend_cuda::compiler_version()).is_some() {
        let compiled = isokern_backend_cuda::compile(exact(&text), "sm_90").unwrap();
        assert!(isokern_backend_cuda::audit(exact(&text), &compiled).unwrap().is_empty());
    }
    if or_skip("hiprtc", isokern_backend_hip::compiler_version()).is_some() {
        assert!(isokern_backend_hip::compile(exact(&text), "gfx90a").unwrap().registers > Some(0));
    }
}

#[test]
fn another_layout_does_not_compile() {
    let errors = execute(&header(), "int main() {}", "-fpack-struct -fsyntax-only").unwrap_err();
    assert!(errors.contains("the layout of Hit"), "{errors}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_probe_names_what_changes_the_bits() {
    let main = "#include <xmmintrin.h>\nint main() {
        _mm_setcsr(_mm_getcsr() | MODE);
        const char* why = empty::why_bits_differ();
        printf(\"%s\", why ? why : \"nothing\");
    }";
    // Clang defines fewer macros than GCC, so the probe must also do without.
    let unadmitted = "-U__ASSOCIATIVE_MATH__ -U__RECIPROCAL_MATH__ -U__NO_SIGNED_ZEROS__";
    let mut cases = vec![
        ("", 0, "nothing"),
        ("", 0x8000, "subnormal numbers are flushed to zero"),
        ("", 0x40, "subnormal numbers are flushed to zero"),
        ("-ffast-math", 0, "fast math is on"),
        ("-ffinite-math-only", 0, "NaN and infinity are assumed away"),
        ("-fno-signed-zeros", 0, "the sign of zero is ignored"),
        ("-freciprocal-math", 0, "division is not correctly rounded"),
    ];
    if is_x86_feature_detected!("fma") {
        cases.push(("-mfma -ffp-contract=fast", 0, "products and sums are fused"));
    }
    for (flags, mode, reason) in cases {
        let flags = format!("-O2 -DMODE={mode} {flags} {unadmitted}");
        assert_eq!(execute(&Header::new("empty"), main, &flags), Ok(reason.into()), "{flags}");
    }
}

#[test]
fn names_do_not_depend_on_what_else_is_exported() {
    let whole = header().print().unwrap();
    let alone = Header::new("demo::hits").function("strongest", device_fn!(strongest));
    for text in [whole, alone.print().unwrap()] {
        assert!(text.contains("Seen strongest(Slice<const Hit> hits, Status& status) {"), "{text}");
        assert!(text.contains("enum : unsigned char { Nothing = 0, Hit = 1, Seen_ = 2 };"));
    }
}

#[test]
fn a_function_with_closures_may_be_both_exported_and_called() {
    #[gpu_hd]
    fn spread(first: u32) -> u32 {
        let values: [u32; 3] = core::array::from_fn(|step| first ^ step as u32);
        values.into_iter().map(|value| value ^ first).sum()
    }

    #[gpu_hd]
    fn twice(first: u32) -> u32 {
        spread(spread(first))
    }

    let (inner, outer) = (device_fn!(spread), device_fn!(twice));
    for (first, second) in [(inner, outer), (outer, inner)] {
        let text = Header::new("demo").function("first", first).function("second", second).print();
        assert!(text.unwrap().contains(" second("));
    }
}

#[test]
fn what_cpp_cannot_have_is_refused_with_its_line() {
    #[gpu_hd]
    fn first(hits: &[Hit]) -> &Hit {
        &hits[0]
    }

    #[gpu_hd]
    fn lengthen(gains: &mut Gains<'_>) {
        gains.offset = None;
    }

    #[gpu_d]
    fn count(counts: Atomics<'_, u32>) {
        counts.add(0, 1);
    }

    let one = |name, function| Header::new("demo").function(name, function);
    for (header, reason) in [
        (one("first", device_fn!(first)), "C++ cannot be returned a reference"),
        (one("lengthen", device_fn!(lengthen)), "C++ cannot pass `&Gains"),
        (one("count", device_fn!(count)), "uses blocks, threads or atomics"),
        (one("delete", device_fn!(strongest)), "`delete` is reserved"),
        (one("f(); int g", device_fn!(strongest)), "\"f(); int g\" is no name for C++"),
        (one("Hit", device_fn!(strongest)), "the type `Hit` and a function would both be `Hit`"),
        (Header::new("a::"), "\"\" is no name for C++"),
        (Header::new("demo").ty::<Hit>("hit"), "starts with a capital"),
        (Header::new("demo").ty::<Hit>("A").ty::<Hit>("B"), "`Hit` is given a name twice"),
        (Header::new("demo").ty::<f32>("Real"), "`f32` already has a name"),
    ] {
        let message = header.print().unwrap_err().to_string();
        assert!(message.contains(".rs:") && message.contains(reason), "{message}");
    }
}

use crate::kernels::{self, kernel};
use crate::support::{exact, fast, message};
use isokern_backend_hip::{compile, compiler_version};
use isokern_runtime::Target;
use isokern_test_support::{is_child, or_skip, rerun_in_child};

#[test]
fn compiles_without_a_device() {
    let Some(_) = or_skip("hiprtc", compiler_version()) else { return };
    let text = kernel(Target::Hip, kernels::AFFINE);
    for architecture in ["gfx90a:sramecc+:xnack-", "gfx942", "gfx1100"] {
        let compiled = compile(exact(&text), architecture).unwrap();
        let name = architecture.as_bytes();
        assert!(compiled.binary.windows(name.len()).any(|window| window == name));
        assert!(matches!(compiled.registers, Some(2..=32)), "{:?}", compiled.registers);
        assert_eq!(compiled.spilled_bytes, Some(0));
    }
}

#[test]
fn reports_spills() {
    let Some(_) = or_skip("hiprtc", compiler_version()) else { return };
    let compiled = compile(exact(&kernels::spilling()), "gfx90a").unwrap();
    assert_eq!(compiled.registers, Some(128));
    assert!(compiled.spilled_bytes.unwrap() > 0);
}

#[test]
fn an_unknown_architecture_is_an_error_and_not_a_crash() {
    let Some(_) = or_skip("hiprtc", compiler_version()) else { return };
    let text = kernel(Target::Hip, kernels::AFFINE);
    for name in ["gfx9999", "", "sm_90", "gfx1100:xnack+", "gfx90a:", "gfx90a -O0", "gfx\0"] {
        let expected =
            format!("the device compiler failed:\nhiprtc knows no architecture {name:?}");
        assert_eq!(message(compile(exact(&text), name)), expected);
    }
}

#[test]
fn fuses_only_under_fast_math() {
    let Some(_) = or_skip("hiprtc", compiler_version()) else { return };
    // The first word of `v_fma_f32` on gfx90a, under a mask that drops its operands.
    let is_fma = |word: &[u8; 4]| u32::from_le_bytes(*word) & 0xFFFF_0000 == 0xD1CB_0000;
    let fuses = |source| compile(source, "gfx90a").unwrap().binary.as_chunks().0.iter().any(is_fma);
    let text = kernel(Target::Hip, kernels::SQUARE_MINUS);
    assert!(!fuses(exact(&text)));
    assert!(fuses(fast(&text)));
}

#[test]
fn the_real_runtime_has_every_function_that_is_bound() {
    // A ROCm from conda-forge needs its own libstdc++, which another test may have displaced.
    if !is_child() {
        rerun_in_child(&[]);
    } else if or_skip("hiprtc", compiler_version()).is_some()
        && let Err(failure) = isokern_backend_hip::devices()
    {
        assert!(failure.to_string().starts_with("the HIP runtime shows no device; "), "{failure}");
    }
}

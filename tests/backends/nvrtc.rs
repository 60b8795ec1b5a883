use crate::kernels::{self, kernel};
use crate::support::{exact, fast, message};
use isokern_backend_cuda::{Hazard, audit, compile, compiler_version};
use isokern_runtime::{Source, Target};
use isokern_test_support::or_skip;

fn hazards(source: Source<'_>) -> Vec<Hazard> {
    let findings = audit(source, &compile(source, "sm_90").unwrap()).unwrap();
    findings.iter().map(|finding| finding.hazard).collect()
}

#[test]
fn compiles_without_a_device() {
    let Some(_) = or_skip("NVRTC", compiler_version()) else { return };
    let text = kernel(Target::Cuda, kernels::AFFINE);
    for architecture in ["sm_75", "sm_90"] {
        let compiled = compile(exact(&text), architecture).unwrap();
        assert!(compiled.ptx.contains(&format!(".target {architecture}")));
        assert!(compiled.binary.starts_with(b"\x7FELF"));
        assert!(matches!(compiled.registers, Some(4..=32)), "{}", compiled.log);
        assert_eq!(compiled.spilled_bytes, Some(0));
    }
    let log = message(compile(exact(&text), "sm_1"));
    assert!(log.contains("gpu-architecture"), "{log}");
}

#[test]
fn reports_spills() {
    let Some(_) = or_skip("NVRTC", compiler_version()) else { return };
    let text = kernels::spilling();
    assert!(compile(exact(&text), "sm_90").unwrap().spilled_bytes.unwrap() > 0);
}

#[test]
fn the_audit_passes_exact_code_and_catches_fast_math() {
    let Some(_) = or_skip("NVRTC", compiler_version()) else { return };
    for (body, hazard) in [
        (kernels::SQUARE_MINUS, Hazard::Fusable),
        ("out[i] = BITS(FLOAT(in[i]) * FLOAT(p.a) + FLOAT(p.b));", Hazard::Fused),
        ("out[i] = (unsigned)((double)in[i] * p.a + p.b);", Hazard::Fused),
        (kernels::DIVIDE, Hazard::Approximate),
        (kernels::SQUARE_ROOT, Hazard::Approximate),
        ("out[i] = FLOAT(in[i]) < FLOAT(p.a);", Hazard::Flushing),
    ] {
        let text = kernel(Target::Cuda, body);
        assert_eq!(hazards(exact(&text)), [], "{body}");
        assert!(hazards(fast(&text)).contains(&hazard), "{body}");
    }
}

#[test]
fn the_audit_tells_requested_fusion_from_other_fusion() {
    let Some(_) = or_skip("NVRTC", compiler_version()) else { return };
    let requested = "float x = fmaf(FLOAT(in[i]), FLOAT(p.a), 1.0f); x = fma((double)x, 0.1, 0.3);";
    let alone = kernel(Target::Cuda, &format!("{requested} out[i] = BITS(x);"));
    assert_eq!(hazards(exact(&alone)), []);
    assert!(!hazards(fast(&alone)).contains(&Hazard::Fused));

    let mixed = kernel(Target::Cuda, &format!("{requested} out[i] = BITS(x * x + FLOAT(p.b));"));
    assert_eq!(hazards(exact(&mixed)), []);
    assert!(hazards(fast(&mixed)).contains(&Hazard::Fused));
}

#[test]
fn the_audit_catches_what_exact_flags_let_through() {
    let Some(_) = or_skip("NVRTC", compiler_version()) else { return };
    let text = kernel(Target::Cuda, "out[i] = BITS(expf(FLOAT(in[i])));");
    let source = exact(&text);
    let findings = audit(source, &compile(source, "sm_75").unwrap()).unwrap();
    let lines: Vec<_> = findings.iter().map(ToString::to_string).collect();
    assert!(lines.contains(&"`ex2.approx.ftz.f32` is not correctly rounded".into()), "{lines:?}");

    let remainder = "out[i] = BITS(fmodf(FLOAT(in[i]), FLOAT(p.a)));";
    assert_eq!(hazards(exact(&kernel(Target::Cuda, remainder))), []);
    let text = kernel(Target::Cuda, &format!("{remainder} out[i] += __fdividef(p.a, p.b);"));
    assert!(hazards(exact(&text)).contains(&Hazard::Approximate));

    let text = kernel(Target::Cuda, "atomicAdd((float*)out, FLOAT(in[i]));");
    assert_eq!(hazards(exact(&text)), [Hazard::Flushing]);
}

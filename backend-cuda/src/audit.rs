use crate::{Compiled, compile};
use isokern_runtime::{Failure, Source};
use std::fmt;

/// Turns each call of `fma`, `fmaf` or `fmodf` into an instruction that carries [`MARK`].
///
/// A remainder is exact by definition, but NVIDIA's `fmodf` starts from an approximate quotient.
const MARK_REQUESTED: &str = r#"
static __device__ __forceinline__ float isokern_requested(float a, float b, float c) {
    asm("fma.rn.f32 %0, %0, %1, %2; // isokern requested" : "+f"(a) : "f"(b), "f"(c));
    return a;
}
static __device__ __forceinline__ double isokern_requested(double a, double b, double c) {
    asm("fma.rn.f64 %0, %0, %1, %2; // isokern requested" : "+d"(a) : "d"(b), "d"(c));
    return a;
}
static __device__ __forceinline__ float isokern_requested(float a, float b) {
    asm("div.rn.f32 %0, %0, %1; // isokern requested" : "+f"(a) : "f"(b));
    return a;
}
#define fmodf(...) isokern_requested(__VA_ARGS__)
#define fmaf(...) isokern_requested(__VA_ARGS__)
#define fma(...) isokern_requested(__VA_ARGS__)
#line 1
"#;
const MARK: &str = "// isokern requested";

/// A PTX instruction that can give other bits than the source's arithmetic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The operation with its modifiers, such as `div.approx.ftz.f32`.
    pub instruction: String,
    /// What is wrong with it.
    pub hazard: Hazard,
}

/// How an instruction departs from IEEE 754 arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hazard {
    /// It multiplies and adds with one rounding, where the source did not ask for that.
    Fused,
    /// It names no rounding, which lets the assembler fuse it with a neighbour.
    Fusable,
    /// It is not rounded to the nearest value.
    Approximate,
    /// It flushes denormals to zero.
    Flushing,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.hazard {
            Hazard::Fused => "is fused, and the source did not ask for that",
            Hazard::Fusable => "names no rounding, so the assembler may fuse it",
            Hazard::Approximate => "is not correctly rounded",
            Hazard::Flushing => "flushes denormals",
        };
        write!(f, "`{}` {verdict}", self.instruction)
    }
}

/// Lists, once each, the inexact instructions in what [`compile`] made of `source`.
///
/// Inlining and unrolling make it useless to count instructions. So where any is suspect, the
/// source is compiled again with its own calls marked, and only the unmarked ones are findings.
pub fn audit(source: Source<'_>, compiled: &Compiled) -> Result<Vec<Finding>, Failure> {
    let mut findings = scan(compiled.ptx.lines());
    if !findings.is_empty() {
        let text = [MARK_REQUESTED, source.text].concat();
        let ptx_only = compiled.architecture.replace("sm_", "compute_");
        let marked = compile(Source { text: &text, ..source }, &ptx_only)?;
        let unrequested = scan(marked.ptx.lines().filter(|line| !line.contains(MARK)));
        findings.retain(|finding| unrequested.contains(finding));
    }
    Ok(findings)
}

fn scan<'a>(ptx: impl Iterator<Item = &'a str>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for instruction in ptx.flat_map(operations) {
        for hazard in hazards(instruction) {
            let finding = Finding { instruction: instruction.to_owned(), hazard };
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        }
    }
    findings
}

/// The words of a line that can be operations. Directives start with a dot, and operands never
/// have a float type among their dotted parts.
fn operations(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split_once("//").map_or(line, |(code, _)| code);
    code.split([' ', '\t', ';', '{', '}']).filter(|word| word.starts_with(char::is_alphabetic))
}

fn hazards(instruction: &str) -> Vec<Hazard> {
    let (operation, modifiers) = instruction.split_once('.').unwrap_or((instruction, ""));
    let has = |wanted: &[&str]| modifiers.split('.').any(|modifier| wanted.contains(&modifier));
    if !has(&["f32", "f64", "f32x2"]) {
        return Vec::new();
    }
    let directed = has(&["rz", "rm", "rp"]);
    // Hardware float atomics flush single precision without a modifier that says so.
    let flushing_atomic = matches!(operation, "atom" | "red") && has(&["add"]) && has(&["f32"]);
    let fusable = matches!(operation, "add" | "sub" | "mul") && !has(&["rn"]) && !directed;
    [
        (Hazard::Fused, matches!(operation, "fma" | "mad")),
        (Hazard::Fusable, fusable),
        (Hazard::Approximate, directed || has(&["approx", "full", "sat"])),
        (Hazard::Flushing, flushing_atomic || has(&["ftz"])),
    ]
    .into_iter()
    .filter_map(|(hazard, present)| present.then_some(hazard))
    .collect()
}

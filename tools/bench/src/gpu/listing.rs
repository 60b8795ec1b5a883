//! Counts instructions in what `nvdisasm` or `llvm-objdump` prints.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counts {
    /// Without padding.
    pub instructions: usize,
    /// In the loop where `f32` multiplications are densest, the instructions for each of them. This
    /// does not depend on how often the loop was unrolled, or on code outside it.
    pub per_multiplication: Option<f64>,
}

pub fn count(listing: &str) -> Counts {
    // For each instruction, its multiplications.
    let mut work: Vec<u32> = Vec::new();
    let (mut labels, mut per_multiplication) = (HashMap::new(), None::<f64>);
    for line in listing.lines() {
        let code = line.split("//").next().unwrap_or_default().trim_end();
        if let Some(label) = code.strip_suffix(':') {
            labels.insert(last_name(label), work.len());
        } else if let Some(operation) = operation(code) {
            work.push(multiplications(operation));
            let is_branch = operation.starts_with("BRA") || operation.contains("branch");
            let Some(&start) = labels.get(last_name(code)).filter(|_| is_branch) else { continue };
            let (length, products) = (work.len() - start, work[start..].iter().sum::<u32>());
            let cost = (products > 0).then(|| length as f64 / f64::from(products));
            per_multiplication = per_multiplication.into_iter().chain(cost).reduce(f64::min);
        }
    }
    Counts { instructions: work.len(), per_multiplication }
}

fn last_name(code: &str) -> &str {
    code.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|it| !it.is_empty()).unwrap_or("")
}

/// `None` for a directive, a heading or padding.
fn operation(code: &str) -> Option<&str> {
    let mut words = code.strip_prefix([' ', '\t'])?.split_whitespace();
    let word = words.find(|word| !word.starts_with("/*") && !word.starts_with('@'))?;
    let word = word.trim_end_matches(';');
    (!word.starts_with('.') && !["NOP", "s_nop", "s_code_end"].contains(&word)).then_some(word)
}

fn multiplications(operation: &str) -> u32 {
    let is_any = |names: &[&str]| names.iter().any(|name| operation.starts_with(name));
    if is_any(&["v_pk_mul_f32", "v_pk_fma_f32"]) {
        return 2;
    }
    is_any(&["FMUL", "FFMA", "v_mul_f32", "v_fma_f32", "v_fmac_f32"]).into()
}

#[test]
fn both_vendors_listings_are_counted() {
    let nvidia = "\t.target\tsm_90
.text.peer:
        /*0000*/                   LDC R1, c[0x0][0x28] ;
.L_x_0:
        /*0010*/                   FFMA R9, R3, 0.4, R4 ;
        /*0020*/               @P0 BRA `(.L_x_1) ;
        /*0030*/              @!P1 BRA `(.L_x_0) ;
.L_x_1:
        /*0040*/                   BRA `(.L_x_1);
        /*0050*/                   NOP;";
    assert_eq!(count(nvidia), Counts { instructions: 5, per_multiplication: Some(3.0) });
    let amd = "Disassembly of section .text:
0000000000001000 <peer>:
\tv_mul_f32_e32 v3, 0x3ecccccd, v6 // 000000001000: 0A060CFF
0000000000001008 <L0>:
\tv_pk_fma_f32 v[0:1], v[2:3], v[4:5], v[0:1] // 000000001008: D3B04000
\ts_cbranch_scc1 L0 // 000000001010: BF85FFFD
\ts_endpgm // 000000001014: BF810000
\ts_nop 0 // 000000001018: BF800000";
    assert_eq!(count(amd), Counts { instructions: 4, per_multiplication: Some(1.0) });
}

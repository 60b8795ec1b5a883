use crate::gpu_hd;

const ROUNDS: u32 = 10;
const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
/// The first bits after the point of the golden ratio and of √3.
const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];

/// Philox-4×32 with ten rounds (Salmon, Moraes, Dror and Shaw, 2011): for each key, a permutation of
/// the counters that looks random.
#[gpu_hd]
pub fn philox4x32(counter: [u32; 4], key: [u32; 2]) -> [u32; 4] {
    let ([mut a, mut b, mut c, mut d], [mut low_key, mut high_key]) = (counter, key);
    for _ in 0..ROUNDS {
        let of_a = u64::from(a).wrapping_mul(MULTIPLIERS[0]);
        let of_c = u64::from(c).wrapping_mul(MULTIPLIERS[1]);
        (a, b) = ((of_c >> 32) as u32 ^ b ^ low_key, of_c as u32);
        (c, d) = ((of_a >> 32) as u32 ^ d ^ high_key, of_a as u32);
        low_key = low_key.wrapping_add(KEY_STEPS[0]);
        high_key = high_key.wrapping_add(KEY_STEPS[1]);
    }
    [a, b, c, d]
}

//! What a pattern means only before edition 2024 stays so in an optimised build.

use isokern::prelude::*;

#[test]
fn mut_behind_a_reference_binds_a_copy() {
    #[gpu_hd]
    fn counted(charge: f32) -> [u8; 2] {
        let mut slot = Some(((1u8,), charge));
        let Some((mut count, 0.0..)) = &mut slot else { return [0; 2] };
        count.0 += 1;
        [count.0, slot.map_or(0, |((stored,), _)| stored)]
    }

    assert_eq!(counted(1.0), [2, 1]);
}

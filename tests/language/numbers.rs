//! Numbers without a suffix, whose types the code generator takes from what is beside them.

use isokern::gpu_hd;

#[gpu_hd]
fn widen<T: Into<u64>>(_: T, number: T) -> u64 {
    number.into()
}

#[gpu_hd]
fn tenths(x: f32, scale: f64) -> (f32, f64) {
    (x * 0.1, 0.1 * scale)
}

#[gpu_hd]
fn by_branch(rows: &[[u8; 3]], column: &usize) -> f32 {
    let wide: u64 = if rows[0][*column] > 0 { 0xFFFF_FFFF_FFFF } else { 1 };
    match wide >> 40 {
        0 => 0.1,
        _ if rows[0][0] > 200 => 1.00000005960464477539062500001,
        high => high as f32,
    }
}

table! {
    fn a_number_has_the_type_that_rustc_gives_it(given: u8) for [0, 1, 100, 255];
    with {
        let byte: u8 = given;
        let (wide, real, mut count) = (byte as u64, byte as f32, 0);
        let (borrowed, row) = (&wide, [byte, 1, 2]);
        let exact: f32 = 1.00000005960464477539062500001;
        count += 0xFFFF_FFFF_FF;
        count ^= wide;
    }
    cases {
        (wide ^ 0xFFFF_FFFF_FFFF, 0xFFFF_FFFF_FFFF - wide, borrowed | 0x1_0000_0000), count,
        (byte > 127, 128 <= byte), (byte / 200, 255 - byte), (wide << 40, wide >> 1, 1 << 30),
        (real * 0.1, 0.1 / real, real == 100.0), exact, tenths(0.3, 0.3),
        (widen(byte, 200), widen(wide, 0xFFFF_FFFF_FFFF), byte.wrapping_add(200)),
        (0..wide).sum::<u64>(), (250..=byte).count(), (byte..255).count(), row[2],
        row.iter().filter(|&&it| it > 99).map(|it| it / 2 + 100).sum::<u8>(),
        by_branch(&[row], &0), wide << if byte > 9 { 40 } else { byte },
        (byte.checked_add(200) == Some(200), byte.overflowing_add(200).0 >> 1),
    }
}

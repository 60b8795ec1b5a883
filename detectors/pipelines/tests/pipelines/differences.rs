use isokern_pipelines::arrays::{Array, Arrays};

fn difference(first: impl Into<Array>, second: impl Into<Array>) -> String {
    let differences = Arrays::new().with("a", first).differences(&Arrays::new().with("a", second));
    differences.iter().map(ToString::to_string).collect()
}

#[test]
fn the_first_differing_element_is_named_with_its_bits_and_distance() {
    assert_eq!(
        difference(vec![[0.0, 0.0], [1.0f32, 5.0]], vec![[0.0, 0.0], [1.0f32.next_up(), 6.0]]),
        "a[1, 0]: 1.0 (0x3F800000) against 1.0000001 (0x3F800001), 1 ULP apart; 2 of 4 elements differ"
    );
    assert_eq!(
        difference(-1i8, 2i8),
        "a: -1 (0xFF) against 2 (0x02), 3 ULP apart; 1 of 1 elements differ"
    );
    assert!(difference(-0f64.next_up(), 0f64.next_up()).contains(" 2 ULP apart"));
}

#[test]
fn bits_decide_and_not_values() {
    assert_eq!(difference(f32::NAN, f32::NAN), "");
    assert!(difference(f32::NAN, -f32::NAN).contains("no distance in ULP"));
    assert!(difference(0f32, -0f32).contains("(0x80000000), 0 ULP apart"));
}

#[test]
fn types_shapes_and_names_count() {
    assert_eq!(difference(1u8, 1u16), "a: type u8 against u16");
    assert_eq!(difference(1u8, vec![1u8]), "a: shape [] against [1]");
    let differences = Arrays::new().with("a", 1u8).differences(&Arrays::new().with("b", 1u8));
    let lines: Vec<_> = differences.iter().map(ToString::to_string).collect();
    assert_eq!(lines, ["a: only in the first", "b: only in the second"]);
}

//! Each file in `refused/` must fail to compile with the errors in the `.stderr` file beside it.
//! `TRYBUILD=overwrite` renews those; check that each error points at the right token.

#[test]
fn errors_point_at_the_token_and_say_what_to_write() {
    trybuild::TestCases::new().compile_fail("tests/refused/*.rs");
}

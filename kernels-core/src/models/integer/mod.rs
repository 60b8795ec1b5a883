pub(super) mod ascii;
pub(super) mod bits;
pub(super) mod division;
pub(super) mod overflow;
pub(super) mod powers;
pub(super) mod signed;
pub(super) mod unsigned;

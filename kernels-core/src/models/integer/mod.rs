mod ascii;
mod bits;
mod division;
mod overflow;
mod powers;
mod signed;
mod unsigned;

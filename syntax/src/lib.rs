//! The syntax tree that isokern's attributes write and its code generator reads.

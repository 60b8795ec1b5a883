//! The attributes and derives of isokern.

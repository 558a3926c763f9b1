//! Pure rules: who may do what, and which addresses a page may reach.

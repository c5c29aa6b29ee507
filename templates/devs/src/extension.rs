//! Templates that add a kind of atomic class replace this file.

#[derive(Default)]
pub struct Extension;

impl crate::guests::Guests for Extension {}

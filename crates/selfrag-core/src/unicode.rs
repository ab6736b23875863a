//! Unicode's decompositions. In wasm they are the engine's, which spares a page their tables.

/// NFD or NFKD.
#[derive(Debug, Clone, Copy)]
pub enum Form {
    /// A letter apart from its accents.
    Canonical,
    /// That, and a ligature, a raised digit or a wide letter as plain ones.
    Compatible,
}

/// `text` in that form.
#[cfg(target_arch = "wasm32")]
pub fn decomposed(text: &str, form: Form) -> String {
    let name = if matches!(form, Form::Canonical) { "NFD" } else { "NFKD" };
    js_sys::JsString::from(text).normalize(name).into()
}

/// `text` in that form.
#[cfg(not(target_arch = "wasm32"))]
pub fn decomposed(text: &str, form: Form) -> String {
    use unicode_normalization_alignments::UnicodeNormalization;
    let letters = if matches!(form, Form::Canonical) { text.nfd() } else { text.nfkd() };
    letters.map(|(letter, _)| letter).collect()
}

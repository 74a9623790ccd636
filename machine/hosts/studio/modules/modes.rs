//! `modes.wasm`

#[unsafe(no_mangle)]
pub extern "C" fn obey() -> usize {
    x4k_studio::mail::answer_with(x4k_studio::modes::obey)
}

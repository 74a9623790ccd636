//! Gives the front end a stack of a known size, since it recurses as deeply as the source nests.

use std::thread;

use crate::Error;

/// WebAssembly has no threads, so there the module must be linked with a stack of this size.
pub(crate) const BYTES: usize = if cfg!(target_family = "wasm") {
    16 << 20
} else {
    x4k_frontend::STACK_BYTES
};

/// Runs `work` and waits for it.
pub(crate) fn with_room<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("compiler".into());
        let thread = (builder.stack_size(BYTES).spawn_scoped(scope, work))
            .map_err(|cause| Error::Internal(format!("cannot start a thread: {cause}")))?;
        Ok((thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

//! The engine as WebAssembly. `laohu.js` writes a request into the buffer, calls [`answer`], and
//! reads the answer from the buffer.

use std::cell::RefCell;
use std::time::Duration;

use laohu::bindings::web::WebEngine;

const ROUTES: [&str; 6] = ["load", "game", "move", "review", "hint", "think"];

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static ENGINE: RefCell<WebEngine> = RefCell::new(WebEngine::new(clock));
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// JavaScript's `performance.now`.
    safe fn milliseconds() -> f64;
}

fn clock() -> Duration {
    Duration::from_micros((1e3 * milliseconds()) as u64)
}

/// Makes the buffer this long, keeping what it holds, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its answer, and returns the answer's length.
#[unsafe(no_mangle)]
pub extern "C" fn answer(route: usize) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = ENGINE.with_borrow_mut(|engine| engine.answer(ROUTES[route], buffer)).into();
        buffer.len()
    })
}

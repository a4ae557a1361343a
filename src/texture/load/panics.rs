//! Turning a decoder's panic into a load error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::{Result, bad_input};

thread_local!(static DECODING: Cell<bool> = const { Cell::new(false) });

/// Runs `decode`. A panic in it is returned as an error, and is not printed as well.
pub fn catch<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !DECODING.get() {
                usual(info);
            }
        }));
    });
    let outer = DECODING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(outer);
    outcome.unwrap_or_else(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
        bad_input!("the decoder crashed, so the file is probably damaged ({})", message.replace('\n', " "))
    })
}

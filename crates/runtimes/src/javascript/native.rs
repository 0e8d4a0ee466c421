//! Rust functions that JavaScript calls. A VM owns them, and yet they lie outside its heap, so a
//! snapshot of that holds only until one is made or freed.

use std::cell::Cell;

use rquickjs::function::{IntoJsFunc, ParamRequirement, Params};
use rquickjs::{Ctx, Function, Result, Value};

thread_local!(static CHANGES: Cell<u64> = const { Cell::new(0) });

/// How often a VM of this thread has come to share something else with Rust.
pub(super) fn changes() -> u64 {
    CHANGES.get()
}

pub(super) fn note_change() {
    CHANGES.set(CHANGES.get() + 1);
}

/// Every Rust function that a VM is given must be wrapped in this.
pub(super) struct Native<F>(F);

impl<F> Native<F> {
    pub(super) fn new(function: F) -> Self {
        note_change();
        Self(function)
    }
}

impl<F> Drop for Native<F> {
    fn drop(&mut self) {
        note_change();
    }
}

impl<'js, P, F: IntoJsFunc<'js, P>> IntoJsFunc<'js, P> for Native<F> {
    fn param_requirements() -> ParamRequirement {
        F::param_requirements()
    }

    fn call<'a>(&self, params: Params<'a, 'js>) -> Result<Value<'js>> {
        self.0.call(params)
    }
}

#[allow(clippy::disallowed_methods)]
pub(super) fn native<'js, P>(
    ctx: &Ctx<'js>,
    function: impl IntoJsFunc<'js, P> + 'js,
) -> Result<Function<'js>> {
    Function::new(ctx.clone(), Native::new(function))
}

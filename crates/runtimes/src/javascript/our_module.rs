//! Our own scripts in `js/`, each compiled once in a process.

use std::sync::OnceLock;

use rquickjs::{Context, Ctx, Error, Function, Module, Result, Runtime};

/// The file name of our own scripts, whose frames are left out of stack traces.
pub(super) const OUR_FILE: &str = "<hilltop>";

pub(super) struct OurModule {
    source: &'static str,
    bytecode: OnceLock<Option<Vec<u8>>>,
}

impl OurModule {
    pub(super) const fn new(source: &'static str) -> Self {
        Self { source, bytecode: OnceLock::new() }
    }

    /// Gives the module's default export.
    #[allow(unsafe_code)]
    pub(super) fn load<'js>(&'static self, ctx: &Ctx<'js>) -> Result<Function<'js>> {
        let bytecode = self.bytecode.get_or_init(|| self.compile().ok());
        // SAFETY: the bytes were written by this same engine.
        let module =
            unsafe { Module::load(ctx.clone(), bytecode.as_ref().ok_or(Error::Unknown)?) }?;
        module.eval()?.0.get("default")
    }

    /// In a VM of its own, so that a bot's VM is the same whether or not it is the first.
    fn compile(&self) -> Result<Vec<u8>> {
        Context::full(&Runtime::new()?)?
            .with(|ctx| Module::declare(ctx, OUR_FILE, self.source)?.write(Default::default()))
    }
}

//! One QuickJS VM: its limits, the environment that every bot has, and its errors.

use std::cell::{OnceCell, RefCell};
use std::ffi::CString;
use std::rc::Rc;
use std::thread::LocalKey;
use std::time::Duration;

use hilltop_engine::{Fault, FaultKind, Reply, Rng};
use rquickjs::{
    Coerced, Context, Ctx, Error, Function, Module, Object, Result, Runtime, Value, qjs,
};

use super::LOAD_TIMEOUT;
use super::work_budget::{Verdict, WorkBudget};
use crate::bot_log::BotLog;
use crate::wire::{self, Response, Script, Session};

const MEMORY_BYTES: usize = 128 << 20;
const STACK_BYTES: usize = 2 << 20;
/// The file name of our own scripts, whose frames are left out of stack traces.
pub(super) const OUR_FILE: &str = "<hilltop>";

/// What the VM's native functions share with the host.
pub(super) struct Shared {
    pub(super) budget: WorkBudget,
    /// The reply to the exchange in progress.
    pub(super) reply: RefCell<Reply>,
    bot_log: RefCell<BotLog>,
    rng: RefCell<Rng>,
}

impl Shared {
    fn timeout(&self, stack: &str) -> Fault {
        let seconds = self.budget.allowance().as_secs_f64();
        Fault::new(
            FaultKind::Timeout,
            format!("it used up the work budget that stands for {seconds:.1} s\n{stack}"),
        )
    }

    /// The fault for a value that was thrown.
    pub(super) fn describe(&self, thrown: &Value) -> Fault {
        let (text, stack) = text_and_stack(thrown);
        match text.as_deref() {
            _ if self.budget.is_spent() => self.timeout(&stack),
            Some("InternalError: out of memory") => out_of_memory(&stack),
            // With no memory left even for an error, QuickJS throws null.
            None | Some("null") if is_nearly_full(thrown.ctx()) => out_of_memory(&stack),
            text => Fault::new(
                FaultKind::Exception,
                format!("{}\n{stack}", text.unwrap_or("a value that cannot be shown was thrown")),
            ),
        }
    }

    fn response(&self, failure: Option<Fault>, is_spent: bool) -> Response {
        let mut reply = self.reply.take();
        (reply.failure, reply.log) = (failure.or(reply.failure), self.bot_log.borrow_mut().take());
        Response { reply, is_spent, ..Response::default() }
    }
}

/// One of our own modules. It is compiled once in each process.
pub(super) struct OurModule {
    pub(super) source: &'static str,
    pub(super) bytecode: &'static LocalKey<OnceCell<Vec<u8>>>,
}

pub(super) struct Vm {
    pub(super) shared: Rc<Shared>,
    pub(super) context: Context,
}

impl Vm {
    pub(super) fn new(session: Session) -> Result<Self> {
        let (bot_log, rng) = (BotLog::new(session.log_room).into(), Rng::new(session.seed).into());
        let shared = Rc::new(Shared {
            budget: WorkBudget::default(),
            reply: RefCell::default(),
            bot_log,
            rng,
        });
        shared.budget.allow(LOAD_TIMEOUT);

        let runtime = Runtime::new()?;
        runtime.set_memory_limit(MEMORY_BYTES);
        runtime.set_max_stack_size(STACK_BYTES);
        let polled = Rc::clone(&shared);
        runtime.set_interrupt_handler(Some(Box::new(move || match polled.budget.poll() {
            Verdict::Continue => false,
            Verdict::Interrupt => true,
            Verdict::Unstoppable => {
                let _ = wire::respond(&polled.response(Some(polled.timeout("")), true));
                std::process::exit(0)
            }
        })));
        let vm = Self { shared, context: Context::full(&runtime)? };
        vm.context.with(|ctx| vm.install_environment(&ctx))?;
        Ok(vm)
    }

    fn install_environment(&self, ctx: &Ctx) -> Result<()> {
        thread_local!(static BYTECODE: OnceCell<Vec<u8>> = const { OnceCell::new() });
        let [clock, random, logger] = [(); 3].map(|()| Rc::clone(&self.shared));
        let host = Object::new(ctx.clone())?;
        host.set("now", Function::new(ctx.clone(), move || clock.budget.now() as f64)?)?;
        host.set(
            "random",
            Function::new(ctx.clone(), move || random.rng.borrow_mut().fraction())?,
        )?;
        let log = move |line: String| {
            logger.bot_log.borrow_mut().write(&line);
            logger.bot_log.borrow().has_room()
        };
        host.set("log", Function::new(ctx.clone(), log)?)?;
        OurModule { source: include_str!("../../js/environment.js"), bytecode: &BYTECODE }
            .load(ctx)?
            .call((host,))
    }

    /// Compiles a classic script without running it.
    pub(super) fn check_syntax(&self, script: &Script) -> Response {
        self.exchange(LOAD_TIMEOUT, |ctx| {
            compile(ctx, script).map_err(|error| self.fault(ctx, error))
        })
    }

    /// Runs `work` on a budget, and gathers all that came of it.
    pub(super) fn exchange(
        &self,
        allowance: Duration,
        work: impl FnOnce(&Ctx) -> std::result::Result<(), Fault>,
    ) -> Response {
        self.shared.budget.allow(allowance);
        let failure = self.context.with(|ctx| work(&ctx)).err();
        let failure = match failure {
            Some(timeout @ Fault { kind: FaultKind::Timeout, .. }) => Some(timeout),
            _ if self.shared.budget.is_spent() => Some(self.shared.timeout("")),
            other => other,
        };
        // A full heap, or jobs left over from an overrun, would spoil every later exchange.
        let is_spent = failure.as_ref().is_some_and(|fault| match fault.kind {
            FaultKind::OutOfMemory => true,
            FaultKind::Timeout => self.context.runtime().is_job_pending(),
            _ => false,
        });
        self.shared.response(failure, is_spent)
    }

    /// Runs promise callbacks until none is left.
    pub(super) fn settle(&self, ctx: &Ctx) -> std::result::Result<(), Fault> {
        ctx.drain_jobs().map_err(|error| {
            self.shared
                .describe(&error.into_value(ctx).unwrap_or_else(|_| Value::new_null(ctx.clone())))
        })?;
        if self.shared.budget.is_spent() { Err(self.shared.timeout("")) } else { Ok(()) }
    }

    /// The fault for an `error` from a call into the VM.
    pub(super) fn fault(&self, ctx: &Ctx, error: Error) -> Fault {
        match error {
            Error::Exception => self.shared.describe(&ctx.catch()),
            Error::Allocation => out_of_memory(""),
            other => Fault::new(FaultKind::Exception, other.to_string()),
        }
    }
}

fn is_nearly_full(ctx: &Ctx) -> bool {
    rquickjs::ArrayBuffer::new_copy(ctx.clone(), vec![0u8; 1 << 20])
        .inspect_err(|_| drop(ctx.catch()))
        .is_err()
}

fn out_of_memory(stack: &str) -> Fault {
    Fault::new(
        FaultKind::OutOfMemory,
        format!("it needed more than {} MiB\n{stack}", MEMORY_BYTES >> 20),
    )
}

/// Both may run the bot's own code, which may throw again.
fn text_and_stack(thrown: &Value) -> (Option<String>, String) {
    let forget = |_| drop(thrown.ctx().catch());
    let text = thrown.get::<Coerced<String>>().map_err(forget).ok();
    let stack = thrown
        .as_object()
        .and_then(|error| error.get::<_, Option<String>>("stack").map_err(forget).ok()?);
    let stack = stack.unwrap_or_default();
    let frames: Vec<_> = stack
        .lines()
        .filter(|frame| !frame.contains(OUR_FILE) && !frame.ends_with("(native)"))
        .collect();
    (
        text.map(|text| hilltop_engine::text::shorten(&text.0, 500).replace('\n', " ")),
        frames.join("\n"),
    )
}

impl OurModule {
    /// Gives the module's default export.
    #[allow(unsafe_code)]
    pub(super) fn load<'js>(&self, ctx: &Ctx<'js>) -> Result<Function<'js>> {
        self.bytecode.with(|bytecode| {
            if bytecode.get().is_none() {
                // In a VM of its own, so that a bot's VM is the same whether or not it is the first.
                let compiler = Context::full(&Runtime::new()?)?;
                let compiled = compiler.with(|ctx| {
                    Module::declare(ctx, OUR_FILE, self.source)?.write(Default::default())
                })?;
                bytecode.get_or_init(|| compiled);
            }
            // SAFETY: the bytes were written just above, by this same engine.
            let module =
                unsafe { Module::load(ctx.clone(), bytecode.get().ok_or(Error::Unknown)?) }?;
            module.eval()?.0.get("default")
        })
    }
}

#[allow(unsafe_code)]
fn compile(ctx: &Ctx, script: &Script) -> Result<()> {
    let (source, name) =
        (CString::new(script.source.as_str())?, CString::new(script.file_name.as_str())?);
    let flags = (qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as i32;
    // SAFETY: both strings end in NUL and outlive the call, and `Value` takes over the result.
    let compiled = unsafe {
        let length = script.source.len() as _;
        Value::from_raw(
            ctx.clone(),
            qjs::JS_Eval(ctx.as_raw().as_ptr(), source.as_ptr(), length, name.as_ptr(), flags),
        )
    };
    if compiled.is_exception() { Err(Error::Exception) } else { Ok(()) }
}

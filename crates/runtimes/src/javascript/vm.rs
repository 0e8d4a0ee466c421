//! One QuickJS VM: its limits, its exchanges and its errors.

use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::rc::Rc;
use std::time::Duration;

use hilltop_engine::{Batches, Fault, FaultKind, Reply, Rng, RuntimeVersion};
use rquickjs::context::EvalOptions;
use rquickjs::{
    Coerced, Context, Ctx, Error, Module, Object, Persistent, Result, Runtime, TypedArray, Value,
    qjs,
};

use super::allocator::ChargingAllocator;
use super::folder::{Folder, as_module};
use super::heap::Heap;
use super::our_module::OUR_FILE;
use super::work_budget::{Verdict, WorkBudget};
use super::{LOAD_TIMEOUT, environment, native};
use crate::bot_log::BotLog;
use crate::child::host_link;
use crate::wire::{Response, Script, Session};

const MEMORY_BYTES: usize = 128 << 20;
const STACK_BYTES: usize = 2 << 20;

/// What the VM's native functions share with the host.
pub(super) struct Shared {
    pub(super) budget: WorkBudget,
    /// The reply to the exchange in progress.
    pub(super) reply: RefCell<Reply>,
    pub(super) bot_log: RefCell<BotLog>,
    rng: RefCell<Rng>,
    has_drawn: Cell<bool>,
    pub(super) heap: RefCell<Heap>,
    /// The answer to the batch in progress, and the one record whose log and faults are wanted.
    pub(super) focus: RefCell<Option<(Persistent<TypedArray<'static, u8>>, usize)>>,
}

impl Shared {
    pub(super) fn draw(&self) -> f64 {
        self.has_drawn.set(true);
        self.rng.borrow_mut().fraction()
    }

    /// Whether what the bot now logs or throws is wanted. A driver answers in order, so it is at the first gap.
    pub(super) fn is_in_focus(&self, ctx: &Ctx) -> bool {
        let Some((answer, record)) = self.focus.borrow().clone() else { return true };
        let answer = answer.restore(ctx).map(|answer| copy_out(&answer)).unwrap_or_default();
        answer.iter().position(|&byte| byte == Batches::UNANSWERED) == Some(record)
    }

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

    pub(super) fn response(&self, failure: Option<Fault>, is_spent: bool) -> Response {
        let mut reply = self.reply.take();
        (reply.failure, reply.log) = (failure.or(reply.failure), self.bot_log.borrow_mut().take());
        let time_used;
        (time_used, reply.saw_real_clock) = self.budget.finish();
        Response { reply, is_spent, time_used, ..Response::default() }
    }
}

pub(super) struct Vm {
    pub(super) shared: Rc<Shared>,
    pub(super) context: Context,
}

/// What [`Vm::restore`] needs beside the heap's own snapshot.
pub(super) struct Snapshot {
    native_changes: u64,
    budget: WorkBudget,
    bot_log: BotLog,
}

impl Vm {
    pub(super) fn new(script: &Script, session: Session) -> Result<Self> {
        let (bot_log, rng) = (BotLog::new(session.log_room).into(), Rng::new(session.seed).into());
        let shared = Rc::new(Shared {
            budget: WorkBudget::default(),
            reply: RefCell::default(),
            bot_log,
            rng,
            has_drawn: Cell::new(false),
            heap: RefCell::default(),
            focus: RefCell::default(),
        });
        shared.budget.allow(LOAD_TIMEOUT);

        let runtime = match session.version {
            RuntimeVersion::V1 => Runtime::new()?,
            _ => Runtime::new_with_alloc(ChargingAllocator(Rc::clone(&shared)))?,
        };
        runtime.set_memory_limit(MEMORY_BYTES);
        runtime.set_max_stack_size(STACK_BYTES);
        let polled = Rc::clone(&shared);
        runtime.set_interrupt_handler(Some(Box::new(move || match polled.budget.poll() {
            Verdict::Continue => false,
            Verdict::Interrupt => true,
            Verdict::Unstoppable => {
                let _ = host_link::respond(&polled.response(Some(polled.timeout("")), true));
                std::process::exit(0)
            }
        })));
        let vm = Self { shared, context: Context::full(&runtime)? };
        vm.context.with(|ctx| environment::install(&ctx, &vm.shared, session.version))?;
        if !script.files.is_empty() {
            let folder = Folder(Rc::new(script.files.clone()));
            runtime.set_loader(folder.clone(), folder.clone());
            vm.context.with(|ctx| folder.install(&ctx, &script.file_name))?;
        }
        Ok(vm)
    }

    /// `None` if the VM is large, or its state depends on its seed.
    pub(super) fn save(&self) -> Option<Snapshot> {
        let Shared { budget, bot_log, has_drawn, heap, .. } = &*self.shared;
        (!has_drawn.get() && heap.borrow_mut().save()).then(|| Snapshot {
            native_changes: native::changes(),
            budget: budget.clone(),
            bot_log: bot_log.borrow().clone(),
        })
    }

    /// Undoes all that has happened since `snapshot`, to the byte. False if it cannot.
    ///
    /// # Safety
    ///
    /// The snapshot is this VM's, and Rust holds the same values of the VM as it did then.
    #[allow(unsafe_code)]
    pub(super) unsafe fn restore(&self, snapshot: &Snapshot) -> bool {
        let Shared { budget, bot_log, heap, .. } = &*self.shared;
        let holds = snapshot.native_changes == native::changes();
        if holds {
            // SAFETY: the VM is between exchanges, and owns the same native functions.
            unsafe { heap.borrow_mut().restore() };
            budget.restore(&snapshot.budget);
            bot_log.replace(snapshot.bot_log.clone());
        }
        holds
    }

    pub(super) fn reseed(&self, seed: [u8; 32]) {
        self.shared.rng.replace(Rng::new(seed));
    }

    /// Compiles a worker without running it.
    pub(super) fn check_syntax(&self, script: &Script) -> Response {
        self.exchange(LOAD_TIMEOUT, |ctx| {
            let (name, source) = (script.file_name.as_str(), script.source.as_str());
            let compiled = match is_module(ctx, script) {
                true => Module::declare(ctx.clone(), name, source).map(drop),
                false => compile(ctx, name, source),
            };
            compiled.map_err(|error| self.fault(ctx, error))
        })
    }

    /// Runs a script as an ES module, and gives its exports.
    pub(super) fn run_module<'js>(
        &self,
        ctx: &Ctx<'js>,
        script: &Script,
    ) -> std::result::Result<Object<'js>, Fault> {
        let (name, source) = (script.file_name.as_str(), script.source.clone());
        let source = if script.files.is_empty() { source } else { as_module(ctx, name, source) };
        self.evaluate(ctx, Module::declare(ctx.clone(), name, source))
    }

    /// Runs a module that has just been declared, and gives its exports.
    pub(super) fn evaluate<'js>(
        &self,
        ctx: &Ctx<'js>,
        module: Result<Module<'js>>,
    ) -> std::result::Result<Object<'js>, Fault> {
        let fault = |error| self.fault(ctx, error);
        let (module, evaluated) = module.and_then(Module::eval).map_err(fault)?;
        self.settle(ctx)?;
        evaluated.result::<Value>().unwrap_or(Err(Error::WouldBlock)).map_err(fault)?;
        module.namespace().map_err(fault)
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
            // The runtime keeps the error on the side of Rust.
            native::note_change();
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

#[allow(unsafe_code)]
pub(super) fn copy_out(array: &TypedArray<u8>) -> Vec<u8> {
    // SAFETY: no JavaScript runs, and so nothing can detach the buffer, while it is borrowed.
    unsafe { array.as_bytes() }.unwrap_or_default().to_vec()
}

/// Runs a classic script, and gives its value.
pub(super) fn run_script<'js>(ctx: &Ctx<'js>, name: &str, source: &str) -> Result<Value<'js>> {
    let mut options = EvalOptions::default();
    (options.strict, options.filename) = (false, Some(name.into()));
    ctx.eval_with_options(source, options)
}

/// A lone worker is always a classic script. One in a folder may be either.
pub(super) fn is_module(ctx: &Ctx, script: &Script) -> bool {
    !script.files.is_empty() && !is_classic_script(ctx, &script.file_name, &script.source)
}

pub(super) fn is_classic_script(ctx: &Ctx, name: &str, source: &str) -> bool {
    !name.ends_with(".mjs") && compile(ctx, name, source).inspect_err(|_| drop(ctx.catch())).is_ok()
}

#[allow(unsafe_code)]
fn compile(ctx: &Ctx, name: &str, source: &str) -> Result<()> {
    let (source, name) = (CString::new(source)?, CString::new(name)?);
    let flags = (qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as i32;
    // SAFETY: both strings end in NUL and outlive the call, and `Value` takes over the result.
    let compiled = unsafe {
        let length = source.count_bytes() as _;
        Value::from_raw(
            ctx.clone(),
            qjs::JS_Eval(ctx.as_raw().as_ptr(), source.as_ptr(), length, name.as_ptr(), flags),
        )
    };
    if compiled.is_exception() { Err(Error::Exception) } else { Ok(()) }
}

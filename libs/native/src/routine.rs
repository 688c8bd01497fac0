//! Making machine code, and the way into it and back out.
//!
//! The `unsafe` here buys several times the interpreter's speed on loops and calls. It is sound
//! because the code that `translate` makes touches only a [`Gate`]; numeric registers, whose
//! numbers have 16 bits, in a frame that has been checked to have room for all of those; constants
//! that the routine owns; and values whose place and kind it has checked, which the gate points at
//! anew whenever the host may have moved them.

#![allow(unsafe_code)]

use std::any::Any;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use dramaturg_script::Value;
use dramaturg_script::program::{CodeId, FieldId, Op, Program};

use crate::translate::{self, LEFT};

/// Instructions in a routine, with the functions that it calls. They take a few ms to compile.
const MAX_OPS: usize = 1_500;

/// A frame's numeric registers. Any 16-bit number is in range, so nothing is checked at run time.
pub const REGISTERS: usize = 1 << 16;
pub type Registers = [f64; REGISTERS];

/// An instruction, and where the registers of its frame start.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub code: CodeId,
    pub pc: usize,
    pub numbers: usize,
    pub values: usize,
}

/// What is left of a case's budget, which a call or a jump back spends one of; and how many more
/// calls may nest.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Gauges {
    pub budget: i64,
    pub calls: i64,
}

pub trait Host {
    /// The value registers of all frames.
    fn values(&mut self) -> &mut [Value];

    /// Reads a variable of the agent that a value register names, if nothing about that is unusual.
    fn read_other(&self, name: usize, field: FieldId, into: &mut [f64]) -> bool;

    /// Does the instructions from `at.0` up to `end`, none of which changes the flow, in the frame
    /// whose value registers start at `at.1`. Gives `end`, or the one that raised an exception.
    fn steps(
        &mut self,
        code: CodeId,
        at: (usize, usize),
        end: usize,
        n: &mut Registers,
        budget: &mut i64,
    ) -> usize;
}

/// All that machine code knows of a run.
#[repr(C)]
pub(crate) struct Gate {
    pub gauges: Gauges,
    /// No frame may start after this.
    pub last_frame: *mut f64,
    pub values: *mut Value,
    pub value_count: usize,
    pub steps: unsafe extern "C" fn(*mut Gate, *mut f64, usize, u32, u32, u32) -> u32,
    pub other: unsafe extern "C" fn(*mut Gate, *mut f64, usize, u32, u32) -> u32,
    pub leave: unsafe extern "C" fn(*mut Gate, *mut f64, usize, u32, u32),
}

#[repr(C)]
struct Run<'a, H> {
    gate: Gate,
    host: &'a mut H,
    stack: *mut f64,
    frames: &'a mut Vec<Frame>,
    /// It cannot unwind through machine code, so it is carried past.
    panic: Option<Box<dyn Any + Send>>,
}

impl<H: Host> Run<'_, H> {
    #[inline]
    fn find_values(&mut self) {
        let values = self.host.values();
        (self.gate.value_count, self.gate.values) = (values.len(), values.as_mut_ptr());
    }
}

type Entry = unsafe extern "C" fn(*mut Gate, *mut f64, usize, u32) -> i32;

/// The machine code of one behaviour or function, and of those that it calls.
pub struct Routine {
    entry: Entry,
    /// For each instruction, whether a run can start there.
    entrances: Vec<bool>,
    memory: Mutex<Option<JITModule>>,
    /// The machine code has their addresses.
    _constants: Vec<Vec<Value>>,
}

impl Routine {
    /// None if it is too large, or if this machine is unknown or lets no code be made.
    pub fn compile(program: &Program, root: CodeId) -> Option<Routine> {
        let mut flags = settings::builder();
        flags.set("enable_verifier", "false").ok()?;
        flags.set("use_colocated_libcalls", "false").ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let (signature, mut context) = (translate::signature(&module), module.make_context());

        let (mut functions, mut open, mut size) = (BTreeMap::new(), vec![root], 0);
        while let Some(id) = open.pop() {
            let ops = &program.code(id).ops;
            if !functions.contains_key(&id.0) && size + ops.len() <= MAX_OPS {
                size += ops.len();
                functions.insert(id.0, module.declare_anonymous_function(&signature).ok()?);
                let callee =
                    |op: &Op| if let Op::Call { code, .. } = *op { Some(code) } else { None };
                open.extend(ops.iter().filter_map(callee));
            }
        }
        let first = *functions.get(&root.0)?;
        let copy = |&id: &u32| program.code(CodeId(id)).constants.clone();
        let constants: Vec<_> = functions.keys().map(copy).collect();
        for ((&id, &function), constants) in functions.iter().zip(&constants) {
            context.func.signature = signature.clone();
            translate::translate(
                program,
                (CodeId(id), constants),
                &functions,
                &mut module,
                &mut context.func,
            );
            module.define_function(function, &mut context).ok()?;
            module.clear_context(&mut context);
        }
        module.finalize_definitions().ok()?;
        // SAFETY: it has been given this signature, and lives as long as the module.
        let entry = unsafe {
            std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(first))
        };
        let entrances = translate::entrances(program.code(root));
        Some(Routine { entry, entrances, memory: Mutex::new(Some(module)), _constants: constants })
    }

    #[inline]
    pub fn can_start_at(&self, pc: usize) -> bool {
        self.entrances[pc]
    }

    /// Runs from a frame of its own code. Afterwards `frames` has the frame of the next instruction
    /// to do, or of the one that raised, and then those of the calls that it is in, up to this one.
    #[inline]
    pub fn run<H: Host>(
        &self,
        from: Frame,
        (host, stack): (&mut H, &mut [f64]),
        gauges: Gauges,
        frames: &mut Vec<Frame>,
    ) -> Gauges {
        let last = stack.len().checked_sub(REGISTERS).filter(|&last| from.numbers <= last);
        let (last, stack) = (last.expect("there is room for its frame"), stack.as_mut_ptr());
        let (steps, other, leave) = (steps::<H>, other::<H>, leave::<H>);
        let (last_frame, values) = (stack.wrapping_add(last), std::ptr::null_mut());
        let gate = Gate { gauges, last_frame, values, value_count: 0, steps, other, leave };
        frames.clear();
        let mut run = Run { gate, host, stack, frames, panic: None };
        run.find_values();
        let n = stack.wrapping_add(from.numbers);
        // SAFETY: the frame has room, as has each that it makes, and the gate starts a `Run<H>`.
        let outcome =
            unsafe { (self.entry)((&raw mut run).cast(), n, from.values, from.pc as u32) };
        if let Some(panic) = run.panic {
            resume_unwind(panic);
        }
        if outcome != LEFT {
            run.frames.push(Frame { pc: outcome as usize / 2, ..from });
        }
        run.gate.gauges
    }
}

unsafe extern "C" fn steps<H: Host>(
    gate: *mut Gate,
    n: *mut f64,
    values: usize,
    code: u32,
    pc: u32,
    end: u32,
) -> u32 {
    // SAFETY: both are what `run` gave the machine code, which touches neither until this returns.
    let (run, n) = unsafe { (&mut *gate.cast::<Run<H>>(), &mut *n.cast::<Registers>()) };
    let (at, budget) = ((pc as usize, values), &mut run.gate.gauges.budget);
    let work = || run.host.steps(CodeId(code), at, end as usize, n, budget) as u32;
    let reached = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        run.panic = Some(panic);
        pc
    });
    run.find_values();
    reached
}

unsafe extern "C" fn other<H: Host>(
    gate: *mut Gate,
    first: *mut f64,
    name: usize,
    field: u32,
    width: u32,
) -> u32 {
    // SAFETY: as in `steps`; and these are registers of the frame.
    let (run, into) =
        unsafe { (&*gate.cast::<Run<H>>(), std::slice::from_raw_parts_mut(first, width as usize)) };
    run.host.read_other(name, FieldId(field), into).into()
}

unsafe extern "C" fn leave<H>(gate: *mut Gate, n: *mut f64, values: usize, code: u32, pc: u32) {
    // SAFETY: as in `steps`.
    let run = unsafe { &mut *gate.cast::<Run<H>>() };
    let numbers = (n.addr() - run.stack.addr()) / size_of::<f64>();
    run.frames.push(Frame { code: CodeId(code), pc: pc as usize, numbers, values });
}

impl Drop for Routine {
    fn drop(&mut self) {
        if let Some(module) = self.memory.get_mut().ok().and_then(Option::take) {
            // SAFETY: its code runs only while the routine is borrowed.
            unsafe { module.free_memory() }
        }
    }
}

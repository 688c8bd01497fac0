//! One code's flow as a Cranelift function: its jumps, its calls, and its ways out.

use std::collections::BTreeMap;
use std::mem::offset_of;
use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, JumpTableData, MemFlagsData, SigRef,
    Signature, Type, Value,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use dramaturg_script::program::{Code, CodeId, FieldId, N, Op, Program, V};

use crate::arithmetic::is_arithmetic;
use crate::boxed::is_boxed;
use crate::loops::carried;
use crate::routine::Gate;

/// What a function gives when it has handed its frame back. At a `Return` it gives twice that
/// instruction's place, and one more if it has a value.
pub(crate) const LEFT: i32 = -1;

/// Cranelift knows only machines whose addresses have 64 bits.
const ADDRESS: Type = I64;

pub(crate) const BUDGET: i32 = offset_of!(Gate, gauges.budget) as i32;
const CALLS: i32 = offset_of!(Gate, gauges.calls) as i32;

fn signature_of(module: &JITModule, small: usize, gives: bool) -> Signature {
    let mut signature = module.make_signature();
    signature.params.extend([AbiParam::new(ADDRESS); 3]);
    signature.params.extend(std::iter::repeat_n(AbiParam::new(I32), small));
    signature.returns.extend(gives.then_some(AbiParam::new(I32)));
    signature
}

/// The gate, the numeric registers, the first value register, and the instruction to start at.
pub(crate) fn signature(module: &JITModule) -> Signature {
    signature_of(module, 1, true)
}

pub(crate) fn target(op: &Op) -> Option<usize> {
    match *op {
        Op::Jump { to } | Op::Branch { to, .. } | Op::BranchK { to, .. } => Some(to as usize),
        _ => None,
    }
}

fn is_for_the_host(op: &Op, code: &Code) -> bool {
    let is_flow = matches!(
        op,
        Op::NextCase | Op::End | Op::Wait { .. } | Op::Call { .. } | Op::Return { .. }
    );
    !is_flow && target(op).is_none() && !is_arithmetic(op) && !is_boxed(op, code)
}

/// The instructions that can be jumped to, and that a run can start at.
pub(crate) fn entrances(code: &Code) -> Vec<bool> {
    let ops = &code.ops;
    let mut entrances = vec![false; ops.len()];
    entrances[0] = true;
    for (pc, pair) in ops.windows(2).enumerate() {
        entrances[pc + 1] |= matches!(pair[0], Op::NextCase | Op::Wait { .. })
            || is_for_the_host(&pair[1], code) && !is_for_the_host(&pair[0], code);
    }
    ops.iter().filter_map(target).for_each(|to| entrances[to] = true);
    entrances
}

pub(crate) struct Writer<'a> {
    pub out: FunctionBuilder<'a>,
    id: CodeId,
    code: &'a Code,
    /// The routine's own copy of the code's.
    constants: &'a [dramaturg_script::Value],
    gate: Value,
    numbers: Value,
    pub values: Value,
    blocks: Vec<Option<Block>>,
    /// The registers whose numbers are each block's parameters. They are stored all the same.
    carried: Vec<Vec<N>>,
    /// Hands the frame back at the instruction that it is given.
    exit: Block,
    steps: SigRef,
    leave: SigRef,
    other: SigRef,
    /// Those of the functions in `lists`, which take one value and two.
    pub helper: SigRef,
    pub copier: SigRef,
    /// The registers that have been read or written since the last entrance.
    known: BTreeMap<N, Value>,
}

pub(crate) fn translate(
    program: &Program,
    (id, constants): (CodeId, &[dramaturg_script::Value]),
    functions: &BTreeMap<u32, FuncId>,
    module: &mut JITModule,
    function: &mut Function,
) {
    let (code, mut context) = (program.code(id), FunctionBuilderContext::new());
    let ops = &code.ops;
    let out = FunctionBuilder::new(function, &mut context);
    let mut writer = Writer { constants, ..Writer::new(out, id, code, module) };
    writer.open_entrances();
    let (mut pc, mut is_reached) = (0, false);
    while pc < ops.len() {
        if let Some(block) = writer.blocks[pc] {
            if is_reached {
                writer.go_to(pc);
            }
            writer.out.switch_to_block(block);
            let brought = writer.out.block_params(block).iter().copied();
            writer.known = writer.carried[pc].iter().copied().zip(brought).collect();
            is_reached = true;
        }
        let is_alike =
            |at: &usize| is_for_the_host(&ops[*at], code) && writer.blocks[*at].is_none();
        let more = (pc + 1..ops.len()).take_while(is_alike);
        let end = pc + 1 + if is_for_the_host(&ops[pc], code) { more.count() } else { 0 };
        is_reached = is_reached && writer.instructions(&ops[pc], (pc, end), functions, module);
        pc = end;
    }
    writer.finish(module);
}

impl<'a> Writer<'a> {
    fn new(mut out: FunctionBuilder<'a>, id: CodeId, code: &'a Code, module: &JITModule) -> Self {
        let (start, exit, entrances) = (out.create_block(), out.create_block(), entrances(code));
        let carried = carried(&code.ops, &entrances);
        let mut block_of = |registers: &[N]| {
            let block = out.create_block();
            registers.iter().for_each(|_| _ = out.append_block_param(block, F64));
            block
        };
        let blocks =
            entrances.iter().zip(&carried).map(|(is, it)| is.then(|| block_of(it))).collect();
        out.append_block_params_for_function_params(start);
        out.append_block_param(exit, I32);
        out.switch_to_block(start);
        let &[gate, numbers, values, _] = out.block_params(start) else { unreachable!() };

        let steps = out.import_signature(signature_of(module, 3, true));
        let leave = out.import_signature(signature_of(module, 2, false));
        let other = out.import_signature(signature_of(module, 2, true));
        let [helper, copier] = [F64, ADDRESS].map(|second| {
            let mut helper = module.make_signature();
            helper.params.extend([ADDRESS, second, F64].map(AbiParam::new));
            helper.returns.push(AbiParam::new(F64));
            out.import_signature(helper)
        });
        Writer {
            out,
            id,
            code,
            constants: &[],
            other,
            helper,
            copier,
            gate,
            numbers,
            values,
            blocks,
            carried,
            exit,
            steps,
            leave,
            known: BTreeMap::new(),
        }
    }

    /// Goes from the function's start to the instruction that it is given.
    fn open_entrances(&mut self) {
        let out = &mut self.out;
        let pc = out.block_params(out.current_block().expect("it has begun"))[3];
        let (elsewhere, refuse) = (out.create_block(), out.create_block());
        // A block that has parameters is entered through one that loads them.
        let doors: Vec<_> = (self.blocks.iter().zip(&self.carried))
            .map(|(block, carried)| match *block {
                Some(_) if !carried.is_empty() => out.create_block(),
                block => block.unwrap_or(refuse),
            })
            .collect();
        out.ins().brif(pc, elsewhere, &[], doors[0], &[]);

        out.switch_to_block(elsewhere);
        let mut call = |block: Block| out.func.dfg.block_call(block, &[]);
        let table: Vec<_> = doors.iter().map(|&door| call(door)).collect();
        let table = JumpTableData::new(call(refuse), &table);
        let table = out.create_jump_table(table);
        out.ins().br_table(pc, table);
        out.switch_to_block(refuse);
        out.ins().jump(self.exit, &[BlockArg::Value(pc)]);

        for (pc, door) in doors.into_iter().enumerate() {
            if self.blocks[pc].is_some_and(|block| block != door) {
                self.out.switch_to_block(door);
                self.forget();
                self.go_to(pc);
            }
        }
    }

    fn finish(mut self, module: &JITModule) {
        self.out.switch_to_block(self.exit);
        self.out.set_cold_block(self.exit);
        let pc = self.out.block_params(self.exit)[0];
        self.hand_back((self.numbers, self.values), self.id, pc);
        let left = self.small(LEFT as u32 as usize);
        self.out.ins().return_(&[left]);
        self.out.seal_all_blocks();
        self.out.finalize(module.target_config());
    }

    /// Says whether the next instruction can be reached from these.
    fn instructions(
        &mut self,
        op: &Op,
        (pc, end): (usize, usize),
        functions: &BTreeMap<u32, FuncId>,
        module: &mut JITModule,
    ) -> bool {
        match *op {
            Op::Jump { to } => self.jump(pc, to as usize),
            Op::Branch { test, a, b, to } => {
                let b = self.read(b);
                let holds = self.compare(test, a, b);
                return self.branch(holds, pc, to as usize);
            }
            Op::BranchK { test, a, k, to } => {
                let b = self.out.ins().f64const(k);
                let holds = self.compare(test, a, b);
                return self.branch(holds, pc, to as usize);
            }
            Op::Return { has_value } => {
                let outcome = self.small(2 * pc + usize::from(has_value));
                self.out.ins().return_(&[outcome]);
            }
            Op::Call { code, numbers, values, wants_value } if functions.contains_key(&code.0) => {
                self.call((code, functions[&code.0]), (numbers, values), wants_value, pc, module);
                return true;
            }
            Op::Call { .. } | Op::NextCase | Op::End | Op::Wait { .. } => self.exit_at(pc),
            _ => {
                if is_arithmetic(op) {
                    self.arithmetic(op, pc)
                } else if is_boxed(op, self.code) {
                    self.boxed(op, self.code, pc)
                } else {
                    self.ask_host(pc, end)
                }
                return true;
            }
        }
        false
    }

    fn small(&mut self, n: usize) -> Value {
        self.out.ins().iconst(I32, n as i64)
    }

    /// Its address.
    pub fn constant(&mut self, at: u16) -> Value {
        let address = std::ptr::from_ref(&self.constants[usize::from(at)]).expose_provenance();
        self.out.ins().iconst(ADDRESS, address as i64)
    }

    pub fn gauge(&mut self, offset: i32) -> Value {
        self.out.ins().load(I64, MemFlagsData::trusted(), self.gate, offset)
    }

    pub fn set_gauge(&mut self, offset: i32, old: Value, more: i64) {
        let more = self.out.ins().iconst(I64, more);
        let new = self.out.ins().iadd(old, more);
        self.out.ins().store(MemFlagsData::trusted(), new, self.gate, offset);
    }

    /// A gauge, of which there is something left, or else the instruction is the interpreter's.
    fn unspent(&mut self, offset: i32, pc: usize) -> Value {
        let (left, zero) = (self.gauge(offset), self.out.ins().iconst(I64, 0));
        let is_spent = self.out.ins().icmp(IntCC::SignedLessThanOrEqual, left, zero);
        self.exit_if(is_spent, pc);
        left
    }

    pub fn read(&mut self, register: N) -> Value {
        *self.known.entry(register).or_insert_with(|| {
            let offset = 8 * i32::from(register);
            self.out.ins().load(F64, MemFlagsData::trusted(), self.numbers, offset)
        })
    }

    pub fn write(&mut self, register: N, value: Value) {
        self.out.ins().store(MemFlagsData::trusted(), value, self.numbers, 8 * i32::from(register));
        self.known.insert(register, value);
    }

    fn forget(&mut self) {
        self.known.clear();
    }

    /// Writes what is seldom done, which ends with a jump, and goes on with what is done otherwise.
    fn rarely(&mut self, condition: Value, write: impl FnOnce(&mut Self)) {
        let (rare, usual) = (self.out.create_block(), self.out.create_block());
        self.out.ins().brif(condition, rare, &[], usual, &[]);
        self.out.set_cold_block(rare);
        self.out.switch_to_block(rare);
        let known = self.known.clone();
        write(self);
        self.known = known;
        self.out.switch_to_block(usual);
    }

    fn exit_at(&mut self, pc: usize) {
        let pc = self.small(pc);
        self.out.ins().jump(self.exit, &[BlockArg::Value(pc)]);
    }

    fn exit_if(&mut self, condition: Value, pc: usize) {
        self.rarely(condition, |writer| writer.exit_at(pc));
    }

    pub fn exit_unless(&mut self, condition: Value, pc: usize) {
        let (usual, at) = (self.out.create_block(), self.small(pc));
        self.out.ins().brif(condition, usual, &[], self.exit, &[BlockArg::Value(at)]);
        self.out.switch_to_block(usual);
    }

    pub fn go_on_if(&mut self, condition: Value, otherwise: Block) {
        let usual = self.out.create_block();
        self.out.ins().brif(condition, usual, &[], otherwise, &[]);
        self.out.switch_to_block(usual);
    }

    /// Writes an instruction's usual case, which is given where to go for the host to do it instead.
    pub fn or_else_host(&mut self, pc: usize, write: impl FnOnce(&mut Self, Block)) {
        let (unusual, done) = (self.out.create_block(), self.out.create_block());
        write(self, unusual);
        self.out.ins().jump(done, &[]);
        self.out.switch_to_block(unusual);
        self.out.set_cold_block(unusual);
        self.ask_host(pc, pc + 1);
        self.out.ins().jump(done, &[]);
        self.out.switch_to_block(done);
    }

    /// Gives whether the host has read them.
    pub fn read_other(&mut self, into: Range<N>, name: V, field: FieldId) -> Value {
        let other = self.gauge(offset_of!(Gate, other) as i32);
        let (first, name) = self.further(into.start, name);
        let [field, width] = [field.index(), into.len()].map(|n| self.small(n));
        let args = [self.gate, first, name, field, width];
        let call = self.out.ins().call_indirect(self.other, other, &args);
        self.out.inst_results(call)[0]
    }

    /// The address of one of the frame's numeric registers, and the number of one of its values.
    fn further(&mut self, number: N, value: V) -> (Value, Value) {
        let offsets = [(self.numbers, 8 * i64::from(number)), (self.values, value.into())];
        offsets
            .map(|(base, more)| {
                let more = self.out.ins().iconst(I64, more);
                self.out.ins().iadd(base, more)
            })
            .into()
    }

    fn hand_back(&mut self, (numbers, values): (Value, Value), code: CodeId, pc: Value) {
        let (leave, code) = (self.gauge(offset_of!(Gate, leave) as i32), self.small(code.index()));
        self.out.ins().call_indirect(self.leave, leave, &[self.gate, numbers, values, code, pc]);
    }

    fn ask_host(&mut self, pc: usize, end: usize) {
        let steps = self.gauge(offset_of!(Gate, steps) as i32);
        let [code, pc, last] = [self.id.index(), pc, end].map(|n| self.small(n));
        let args = [self.gate, self.numbers, self.values, code, pc, last];
        let call = self.out.ins().call_indirect(self.steps, steps, &args);
        let (reached, end) = (self.out.inst_results(call)[0], self.small(end));
        let has_raised = self.out.ins().icmp(IntCC::NotEqual, reached, end);
        self.forget();
        self.rarely(has_raised, |writer| {
            writer.out.ins().jump(writer.exit, &[BlockArg::Value(reached)]);
        });
    }

    fn jump(&mut self, pc: usize, to: usize) {
        if to <= pc {
            let budget = self.unspent(BUDGET, pc);
            self.set_gauge(BUDGET, budget, -1);
        }
        self.go_to(to);
    }

    fn go_to(&mut self, pc: usize) {
        let carried = self.carried[pc].clone();
        let numbers: Vec<_> =
            carried.into_iter().map(|it| BlockArg::Value(self.read(it))).collect();
        self.out.ins().jump(self.blocks[pc].expect("it is an entrance"), &numbers);
    }

    fn branch(&mut self, holds: Value, pc: usize, to: usize) -> bool {
        let (taken, next) = (self.out.create_block(), self.out.create_block());
        self.out.ins().brif(holds, taken, &[], next, &[]);
        self.out.switch_to_block(taken);
        let known = self.known.clone();
        self.jump(pc, to);
        self.known = known;
        self.out.switch_to_block(next);
        true
    }

    fn call(
        &mut self,
        (code, function): (CodeId, FuncId),
        (numbers, values): (u16, u16),
        wants_value: bool,
        pc: usize,
        module: &mut JITModule,
    ) {
        let (numbers, values) = self.further(numbers, values);
        let last = self.gauge(offset_of!(Gate, last_frame) as i32);
        let has_no_room = self.out.ins().icmp(IntCC::UnsignedGreaterThan, numbers, last);
        self.exit_if(has_no_room, pc);
        let (budget, calls) = (self.unspent(BUDGET, pc), self.unspent(CALLS, pc));
        self.set_gauge(BUDGET, budget, -1);
        self.set_gauge(CALLS, calls, -1);

        let (callee, start) = (module.declare_func_in_func(function, self.out.func), self.small(0));
        let call = self.out.ins().call(callee, &[self.gate, numbers, values, start]);
        let (outcome, zero) = (self.out.inst_results(call)[0], self.small(0));
        self.forget();
        let has_left = self.out.ins().icmp(IntCC::SignedLessThan, outcome, zero);
        self.exit_if(has_left, pc);
        if wants_value {
            let one = self.small(1);
            let has_value = self.out.ins().band(outcome, one);
            let has_none = self.out.ins().icmp(IntCC::Equal, has_value, zero);
            self.rarely(has_none, |writer| {
                let its_return = writer.out.ins().ushr(outcome, one);
                writer.hand_back((numbers, values), code, its_return);
                writer.exit_at(pc);
            });
        }
        let calls = self.gauge(CALLS);
        self.set_gauge(CALLS, calls, 1);
    }
}

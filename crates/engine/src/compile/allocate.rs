//! Gives variables their registers and slots, and writes the instructions with their notes.
//!
//! A variable goes, if it can, to the register in which the next call wants it, and gets a slot
//! only if it must outlive a call. The first jump to a label fixes where everything is there.
//! Conditional jumps to one label agree without moves, because nothing between them is a call and
//! a live variable stays where it is.

use super::code::Live;
use super::fuse::fuse;
use super::goal::Callee;
use super::instruction::SCRATCH;
use super::liveness::Liveness;
use super::operation::{Action, Label, Plain, Steps, Value, Variable};
use super::{Address, Instruction, Note, Place, Register, Site, TooLarge, Transfers, address};

#[derive(Clone, Copy)]
struct Home {
    variable: Variable,
    register: Option<Register>,
    slot: Option<u8>,
}

/// Where the live variables are on one path.
#[derive(Clone, Default)]
struct State {
    homes: Vec<Home>,
    /// An index into `Allocation::frames`.
    frame: Option<usize>,
}

/// A slot belongs to one variable for good, so a retry finds the slots as it left them.
struct Frame {
    allocate: usize,
    slots: Vec<Variable>,
}

struct Allocation<'a> {
    steps: &'a Steps,
    liveness: Liveness,
    /// The step at hand.
    index: usize,
    state: State,
    frames: Vec<Frame>,
    labels: Vec<(Option<State>, Address)>,
    /// The index of the last instruction that has a label.
    last_label: usize,
    instructions: Vec<Instruction>,
    notes: Vec<Note>,
}

type Allocated<T = ()> = Result<T, TooLarge>;

pub(super) fn allocate(steps: &Steps, arity: usize) -> Allocated<(Vec<Instruction>, Vec<Note>)> {
    let argument = |number| Home {
        variable: number as Variable,
        register: Some(number as Register),
        slot: None,
    };
    let mut this = Allocation {
        steps,
        liveness: Liveness::of(steps),
        index: 0,
        state: State { homes: (0..arity).map(argument).collect(), frame: None },
        frames: Vec::new(),
        labels: (0..steps.labels).map(|label| (None, label)).collect(),
        last_label: 0,
        instructions: Vec::new(),
        notes: Vec::new(),
    };
    let mut is_reachable = true;
    for (index, step) in steps.list.iter().enumerate() {
        this.index = index;
        if let Action::Label(label) = step.action {
            is_reachable = this.arrive(label, is_reachable)?;
        } else if is_reachable && !this.liveness.is_idle[index] {
            this.step(&step.action)?;
            is_reachable = step.action.goes_on();
        }
        let live = &this.liveness.after[index];
        this.state.homes.retain(|home| live.contains(&home.variable));
    }
    Ok(this.finish())
}

impl State {
    fn home(&self, variable: Variable) -> Option<&Home> {
        self.homes.iter().find(|home| home.variable == variable)
    }

    fn register(&self, variable: Variable) -> Option<Register> {
        self.home(variable)?.register
    }

    fn note(&self, site: Site) -> Note {
        Note {
            registers: Live::of(self.homes.iter().filter_map(|home| home.register)),
            slots: Live::of(self.homes.iter().filter_map(|home| home.slot)),
            framed: self.frame.is_some(),
            site,
            variables: Box::default(),
        }
    }
}

impl<'a> Allocation<'a> {
    fn note(&self) -> Note {
        self.state.note(self.steps.list[self.index].site)
    }

    fn emit(&mut self, instruction: Instruction) {
        self.emit_noted(instruction, self.note());
    }

    fn emit_noted(&mut self, instruction: Instruction, note: Note) {
        let is_target = self.last_label == self.instructions.len();
        if let Some(last) = self.instructions.last_mut().filter(|_| !is_target)
            && let Some(fused) = fuse(last, &instruction)
        {
            *last = fused;
            // The site of a call is what an error is traced to.
            self.notes.last_mut().into_iter().for_each(|first| first.site = note.site);
            return;
        }
        self.instructions.push(instruction);
        self.notes.push(note);
    }

    fn step(&mut self, action: &Action) -> Allocated {
        match action {
            Action::Plain(plain) => self.plain(plain)?,
            &Action::Try { level, otherwise } => {
                let saved =
                    self.branch_to(otherwise).note(Site::default()).registers.extent() as u8;
                let note = self.note();
                let level = self.define(level, false)?;
                self.emit_noted(Instruction::Try { saved, level, otherwise }, note);
            }
            Action::Frame => self.save(&self.outliving_next_call())?,
            Action::Jump(address::FAIL) => self.emit(Instruction::Fail),
            &Action::Jump(to) => {
                self.conform(to)?;
                let next = self.steps.list.get(self.index + 1).map(|next| &next.action);
                if !matches!(next, Some(Action::Label(label)) if *label == to) {
                    self.emit(Instruction::Jump { to });
                }
            }
            Action::Call { callee, arguments, is_last } => {
                self.call(*callee, arguments, *is_last)?
            }
            Action::Return => self.emit(if self.state.frame.is_some() {
                Instruction::Deallocate
            } else {
                Instruction::Proceed
            }),
            Action::Label(_) => {}
        }
        Ok(())
    }

    /// Fixes the state at `label` to be the present one, unless an earlier jump has.
    fn branch_to(&mut self, label: Label) -> &State {
        let live = self.liveness.at(label);
        self.labels[label as usize].0.get_or_insert_with(|| State {
            homes: self
                .state
                .homes
                .iter()
                .copied()
                .filter(|home| live.contains(&home.variable))
                .collect(),
            frame: self.state.frame,
        })
    }

    /// Moves everything to where `label` has it.
    fn conform(&mut self, label: Label) -> Allocated {
        let homes = self.branch_to(label).homes.clone();
        let in_slots: Vec<Variable> =
            homes.iter().filter(|home| home.slot.is_some()).map(|home| home.variable).collect();
        if !in_slots.is_empty() {
            self.save(&in_slots)?;
        }
        self.fill(
            homes
                .iter()
                .filter_map(|home| Some((home.register?, Value::Variable(home.variable))))
                .collect(),
            false,
        );
        Ok(())
    }

    /// Returns whether anything leads to `label`.
    fn arrive(&mut self, label: Label, falls_in: bool) -> Allocated<bool> {
        if falls_in {
            self.conform(label)?;
        }
        let (state, address) = &mut self.labels[label as usize];
        *address = address::FIRST + self.instructions.len() as Address;
        if state.is_some() {
            self.last_label = self.instructions.len();
        }
        Ok(state.take().map(|state| self.state = state).is_some())
    }

    /// The next call in the order of the steps, which is the likeliest to follow, and its index.
    fn next_call(&self) -> Option<(usize, &'a [Value])> {
        self.steps.list.iter().enumerate().skip(self.index).take(100).find_map(|(index, step)| {
            match &step.action {
                Action::Call { arguments, .. } => Some((index, &arguments[..])),
                _ => None,
            }
        })
    }

    fn outliving_next_call(&self) -> Vec<Variable> {
        self.next_call().map_or(Vec::new(), |(index, _)| self.liveness.after[index].clone())
    }

    /// A free register for `variable`: the one that the next call wants it in, or else one that
    /// the call does not use.
    fn choose(&self, variable: Variable) -> Allocated<Register> {
        let arguments = self.next_call().map_or(&[][..], |(_, arguments)| arguments);
        let wanted = (0..)
            .zip(arguments)
            .filter(|(_, value)| **value == Value::Variable(variable))
            .map(|(register, _)| register);
        let is_free = |&register: &Register| {
            self.state.homes.iter().all(|home| home.register != Some(register))
        };
        wanted.chain(arguments.len() as Register..SCRATCH).find(is_free).ok_or(TooLarge)
    }

    fn define(&mut self, variable: Variable, is_kept: bool) -> Allocated<Register> {
        if !is_kept && !self.liveness.after[self.index].contains(&variable) {
            return Ok(SCRATCH);
        }
        let register = self.choose(variable)?;
        self.state.homes.push(Home { variable, register: Some(register), slot: None });
        Ok(register)
    }

    /// Makes sure that `needed` are in registers. If that takes a load, it also fetches what the
    /// straight code up to the next call will need.
    fn load(&mut self, needed: &[Variable]) -> Allocated {
        if needed.iter().all(|&variable| self.state.register(variable).is_some()) {
            return Ok(());
        }
        let ahead = &self.steps.list[self.index..];
        let straight = ahead
            .iter()
            .position(|step| !matches!(step.action, Action::Plain(Plain { goes_on: true, .. })));
        let wanted = ahead
            .iter()
            .take(straight.unwrap_or(0).min(32) + 1)
            .flat_map(|step| step.action.inputs());
        let (mut note, mut pairs) = (self.note(), Vec::new());
        for variable in needed.iter().copied().chain(wanted) {
            if let Some(index) = self
                .state
                .homes
                .iter()
                .position(|home| home.variable == variable && home.register.is_none())
            {
                let register = self.choose(variable)?;
                self.state.homes[index].register = Some(register);
                pairs.extend(self.state.homes[index].slot.map(|slot| (register, slot)));
            }
        }
        // The last batch may be fused with an instruction that attends, which must save the others.
        for batch in pairs.chunks(Transfers::MAX) {
            self.emit_noted(Instruction::Load(Transfers::new(batch)), note.clone());
            batch.iter().for_each(|&(register, _)| note.registers.insert(register));
        }
        Ok(())
    }

    fn plain(&mut self, plain: &Plain) -> Allocated {
        self.load(&plain.inputs)?;
        let mut registers = plain
            .inputs
            .iter()
            .map(|&input| self.state.register(input).ok_or(TooLarge))
            .collect::<Allocated<Vec<_>>>()?;
        let place = |home: &Home| home.register.map(Place::Register).or(home.slot.map(Place::Slot));
        let variables = plain
            .shown
            .iter()
            .filter_map(|&(cell, variable)| Some((cell, place(self.state.home(variable)?)?)));
        let note = Note { variables: variables.collect(), ..self.note() };
        for &exit in &plain.exits {
            self.branch_to(exit);
        }
        let (live, read_late) =
            (&self.liveness.after[self.index], &plain.inputs[plain.read_first..]);
        self.state
            .homes
            .retain(|home| live.contains(&home.variable) || read_late.contains(&home.variable));
        for &output in &plain.outputs {
            registers.push(self.define(output, plain.kept.contains(&output))?);
        }
        self.emit_noted((plain.make)(&registers), note);
        Ok(())
    }

    /// Pushes the frame if there is none, and puts those of `variables` that exist into its slots.
    fn save(&mut self, variables: &[Variable]) -> Allocated {
        let (note, is_new) = (self.note(), self.state.frame.is_none());
        let frame = *self.state.frame.get_or_insert(self.frames.len());
        if is_new {
            self.frames.push(Frame { allocate: self.instructions.len(), slots: Vec::new() });
        }
        let (slots, mut pairs) = (&mut self.frames[frame].slots, Vec::new());
        for home in self
            .state
            .homes
            .iter_mut()
            .filter(|home| home.slot.is_none() && variables.contains(&home.variable))
        {
            let slot =
                slots.iter().position(|&owner| owner == home.variable).unwrap_or_else(|| {
                    slots.push(home.variable);
                    slots.len() - 1
                });
            let slot = u8::try_from(slot + 1).map_err(|_| TooLarge)? - 1;
            home.slot = Some(slot);
            pairs.extend(home.register.map(|register| (slot, register)));
        }
        let mut batches = Transfers::batches(&pairs);
        if is_new {
            self.emit_noted(
                Instruction::Allocate { size: 0, saves: batches.next().unwrap_or_default() },
                note.clone(),
            );
        }
        batches.for_each(|saves| self.emit_noted(Instruction::Save(saves), note.clone()));
        Ok(())
    }

    /// Puts values in registers, as if all at once. The state is out of date afterwards.
    fn fill(&mut self, targets: Vec<(Register, Value)>, loads_last: bool) {
        let (mut waiting, mut loads, mut constants) = (Vec::new(), Vec::new(), Vec::new());
        for (to, value) in targets {
            match value {
                Value::Constant(value) => constants.push((to, value)),
                Value::Variable(variable) => {
                    match self.state.home(variable).map(|home| (home.register, home.slot)) {
                        Some((Some(from), _)) if from != to => waiting.push((to, from)),
                        Some((None, Some(slot))) => loads.push((to, slot)),
                        _ => {}
                    }
                }
            }
        }
        let mut moves = Vec::new();
        while let Some(&(blocked, _)) = waiting.first() {
            match waiting.iter().position(|&(to, _)| waiting.iter().all(|&(_, from)| from != to)) {
                Some(index) => moves.push(waiting.remove(index)),
                None => {
                    moves.push((SCRATCH, blocked));
                    waiting
                        .iter_mut()
                        .filter(|pair| pair.1 == blocked)
                        .for_each(|pair| pair.1 = SCRATCH);
                }
            }
        }
        // Each may be fused with a call, and so needs a true note of what is in the registers.
        let mut filled = Vec::new();
        let mut emit = |this: &mut Self, instruction, more: &[(Register, u8)]| {
            let registers = this
                .state
                .homes
                .iter()
                .filter_map(|home| home.register)
                .chain(filled.iter().copied());
            this.emit_noted(instruction, Note { registers: Live::of(registers), ..this.note() });
            filled.extend(more.iter().map(|pair| pair.0));
        };
        // What overwrites nothing that is still needed goes first, which leaves the moves for the call.
        let is_free = |to: Register| moves.iter().all(|&(_, from)| from != to);
        let (early, late): (Vec<_>, Vec<_>) =
            constants.into_iter().partition(|&(to, _)| is_free(to));
        let loads_first = loads.iter().all(|&(to, _)| is_free(to)) && !loads_last;
        early
            .into_iter()
            .for_each(|(to, value)| emit(self, Instruction::PutConstant { to, value }, &[(to, 0)]));
        let mut transfers = [
            (&moves, Instruction::Move as fn(Transfers) -> Instruction),
            (&loads, Instruction::Load),
        ];
        transfers.rotate_left(loads_first.into());
        for (pairs, make) in transfers {
            pairs
                .chunks(Transfers::MAX)
                .for_each(|batch| emit(self, make(Transfers::new(batch)), batch));
        }
        late.into_iter()
            .for_each(|(to, value)| emit(self, Instruction::PutConstant { to, value }, &[(to, 0)]));
    }

    fn call(&mut self, callee: Callee, arguments: &[Value], last: bool) -> Allocated {
        let live = self.liveness.after[self.index].clone();
        if !last {
            self.save(&live)?;
        }
        self.fill((0..).zip(arguments.iter().copied()).collect(), last);
        self.state.homes.retain(|home| live.contains(&home.variable));
        self.state.homes.iter_mut().for_each(|home| home.register = None);
        let (framed, moves) = (self.state.frame.is_some(), Transfers::default());
        let (callee, marks) = match callee {
            Callee::Predicate { id, marks } => (id, marks),
            Callee::Itself(id) if !last || framed => (id, false),
            Callee::Itself(_) => {
                return self
                    .emit_call(Instruction::Loop { start: address::LEAVE, moves }, arguments);
            }
            Callee::Goal { module, marks } => {
                return self.emit_call(
                    Instruction::CallGoal {
                        extra: arguments.len() as u8 - 1,
                        marks,
                        last,
                        framed,
                        module,
                    },
                    arguments,
                );
            }
        };
        let instruction = match (last, framed) {
            (false, _) => Instruction::Call { marks, callee, moves },
            (true, false) => Instruction::Execute { marks, callee, moves },
            (true, true) => Instruction::LoadExecute { marks, callee, loads: moves },
        };
        self.emit_call(instruction, arguments)
    }

    fn emit_call(&mut self, instruction: Instruction, arguments: &[Value]) -> Allocated {
        self.emit_noted(
            instruction,
            Note { registers: Live::of(0..arguments.len() as Register), ..self.note() },
        );
        Ok(())
    }

    /// Fills in the addresses and the sizes of frames.
    fn finish(mut self) -> (Vec<Instruction>, Vec<Note>) {
        for frame in &self.frames {
            if let Some(size) = self.instructions[frame.allocate].frame_size() {
                *size = frame.slots.len() as u8;
            }
        }
        let start = address::FIRST;
        let entry = self.instructions.first().cloned();
        for instruction in &mut self.instructions {
            use Instruction::{GetListFreshFresh, Loop, LoopOnList, SwitchOnList};
            match (&*instruction, &entry) {
                (
                    &Loop { moves, .. },
                    &Some(
                        SwitchOnList { term, head, tail, .. }
                        | GetListFreshFresh { term, head, tail },
                    ),
                ) => {
                    *instruction = LoopOnList { term, head, tail, moves, start };
                }
                (&Loop { moves, .. }, _) => *instruction = Loop { moves, start },
                _ => instruction.addresses(|label| *label = self.labels[*label as usize].1),
            }
        }
        (self.instructions, self.notes)
    }
}

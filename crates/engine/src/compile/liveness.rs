//! Finds which variables are still needed after each step. Steps only jump forwards, so one pass
//! from the end is enough.

use super::address;
use super::operation::{Action, Label, Steps, Value, Variable};

pub(super) struct Liveness {
    /// For each step, what the step after it needs.
    pub(super) after: Vec<Vec<Variable>>,
    at_labels: Vec<Vec<Variable>>,
    /// For each step, whether it is optional and nothing needs it.
    pub(super) is_idle: Vec<bool>,
}

impl Liveness {
    pub(super) fn of(steps: &Steps) -> Self {
        let count = steps.list.len();
        let mut this = Self {
            after: vec![Vec::new(); count],
            at_labels: vec![Vec::new(); steps.labels as usize],
            is_idle: vec![false; count],
        };
        let mut live: Vec<Variable> = Vec::new();
        for (index, step) in steps.list.iter().enumerate().rev() {
            if !step.action.goes_on() {
                live.clear();
            }
            this.after[index].clone_from(&live);
            match &step.action {
                Action::Label(label) => this.at_labels[*label as usize].clone_from(&live),
                Action::Plain(plain)
                    if plain.is_optional
                        && !plain.outputs.iter().any(|output| live.contains(output)) =>
                {
                    this.is_idle[index] = true;
                }
                Action::Plain(plain) => {
                    live.retain(|variable| !plain.outputs.contains(variable));
                    live.extend(
                        plain
                            .inputs
                            .iter()
                            .chain(plain.exits.iter().flat_map(|&exit| this.at(exit))),
                    );
                }
                Action::Try { level, otherwise } => {
                    live.retain(|variable| variable != level);
                    live.extend(this.at(*otherwise));
                }
                Action::Jump(label) => live.extend(this.at(*label)),
                Action::Call { .. } => live.extend(step.action.inputs()),
                Action::Frame | Action::Return => {}
            }
            live.sort_unstable();
            live.dedup();
        }
        this
    }

    pub(super) fn at(&self, label: Label) -> &[Variable] {
        if label < address::FIRST { &[] } else { &self.at_labels[label as usize] }
    }
}

impl Action {
    pub(super) fn goes_on(&self) -> bool {
        match self {
            Self::Plain(plain) => plain.goes_on,
            Self::Call { is_last, .. } => !is_last,
            Self::Jump(_) | Self::Return => false,
            Self::Label(_) | Self::Try { .. } | Self::Frame => true,
        }
    }

    pub(super) fn inputs(&self) -> Vec<Variable> {
        match self {
            Self::Plain(plain) => plain.inputs.clone(),
            Self::Call { arguments, .. } => arguments
                .iter()
                .filter_map(|value| {
                    if let Value::Variable(variable) = value { Some(*variable) } else { None }
                })
                .collect(),
            _ => Vec::new(),
        }
    }
}

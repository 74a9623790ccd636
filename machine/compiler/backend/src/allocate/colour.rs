//! Chooses a home for each virtual register.
//!
//! Registers that are copied to each other choose as a group, those with most to gain for their
//! length first. Ties go to the lowest register, so short lives crowd into d0, d1 and a0. That keeps
//! the code regular, which packs better than a cheaper but more varied choice does.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::graph::{Graph, Node};
use crate::code::{Class, Reg, RegSet, RoutineId};
use crate::convention::Conventions;
use x4k_ir::heat::Heat;

/// As a home, the stack pointer stands for a slot in the frame.
pub const MEMORY: Reg = Reg::STACK;

/// The cost of each home, by register number.
type Prices = [i64; 16];

/// What a routine must do about the registers that it changes.
#[derive(Clone, Copy)]
pub struct Duties {
    /// Those that it must restore.
    pub preserved: RegSet,
    pub heat: Heat,
}

/// A routine that has to save some registers if values live in them.
struct Saver {
    on_demand: RegSet,
    saved: RegSet,
    heat: Heat,
}

impl Saver {
    fn add_prices(&self, prices: &mut Prices) {
        // One register takes a push and a pop, and any more take a pair of `MOVEM`s.
        let cost = self.heat.cost(if self.saved.len() < 2 { 4 } else { 0 }, 20);
        for reg in (self.on_demand - self.saved).iter() {
            prices[reg.index()] += cost;
        }
    }

    fn note(&mut self, home: Reg) {
        self.saved |= self.on_demand & RegSet::of(home);
    }
}

pub struct Colouring<'a> {
    graph: &'a Graph,
    /// By register number; a real register is its own home.
    pub homes: Vec<Option<Reg>>,
    /// For each virtual register, the homes that are still open to it.
    open: Vec<RegSet>,
    own_saver: Saver,
    callees: FxHashMap<RoutineId, Saver>,
}

impl<'a> Colouring<'a> {
    /// `pins` are the registers that must get a real one of some class. `None` if one cannot.
    pub fn new(
        graph: &'a Graph,
        conventions: &Conventions,
        duties: Duties,
        pins: &FxHashMap<Reg, Class>,
    ) -> Option<Self> {
        let registers = || (0..graph.nodes.len() as u32).map(Reg);
        let allowed = |reg: Reg| match pins.get(&reg) {
            Some(Class::Data) => RegSet::DATA,
            Some(Class::Address) => RegSet::ALLOCATABLE - RegSet::DATA,
            None => RegSet::ALLOCATABLE | RegSet::of(MEMORY),
        };
        let crossed = graph.nodes.iter().flat_map(|node| &node.crossed);
        let savers = crossed.filter_map(|&callee| {
            let convention = &conventions[&callee];
            Some((
                callee,
                Saver {
                    on_demand: convention.clobbers(),
                    saved: convention.saved,
                    heat: convention.heat?,
                },
            ))
        });
        let mut colouring = Self {
            graph,
            homes: registers()
                .map(|reg| (!reg.is_virtual()).then_some(reg))
                .collect(),
            open: registers()
                .map(|reg| {
                    allowed(reg) - (graph.nodes[reg.index()].forbidden & RegSet::ALLOCATABLE)
                })
                .collect(),
            // Having a frame at all costs about what saving a register does.
            own_saver: Saver {
                on_demand: duties.preserved | RegSet::of(MEMORY),
                saved: RegSet::NONE,
                heat: duties.heat,
            },
            callees: savers.collect(),
        };

        let mut groups = graph.coalesce(|from, to, [first, second], saving| {
            let shares_a_class = first.plus(second).in_register()
                <= first.in_register() + second.in_register() + saving;
            shares_a_class && !pins.contains_key(&from) && !pins.contains_key(&to)
        });
        groups.sort_by_cached_key(|group| {
            (
                !pins.contains_key(&group[0]),
                Reverse(colouring.urgency(group)),
            )
        });
        for group in groups {
            colouring.place(&group)?;
        }
        Some(colouring)
    }

    /// What each callee has to keep.
    pub fn saves(&self) -> impl Iterator<Item = (RoutineId, RegSet)> {
        self.callees
            .iter()
            .map(|(&callee, saver)| (callee, saver.saved))
    }

    fn nodes(&self, group: &[Reg]) -> impl Iterator<Item = &'a Node> {
        let graph = self.graph;
        group.iter().map(move |reg| &graph.nodes[reg.index()])
    }

    /// What the group gains from a register, for each instruction that it holds one across.
    fn urgency(&self, group: &[Reg]) -> i64 {
        let prices = self.prices(group);
        let in_register = RegSet::ALLOCATABLE
            .iter()
            .map(|reg| prices[reg.index()])
            .min()
            .unwrap_or(0);
        let length: u32 = self.nodes(group).map(|node| node.length).sum();
        (prices[MEMORY.index()] - in_register) / i64::from(length + 1)
    }

    fn place(&mut self, group: &[Reg]) -> Option<()> {
        let prices = self.prices(group);
        let open = group
            .iter()
            .map(|reg| self.open[reg.index()])
            .reduce(|a, b| a & b)?;
        let home = open.iter().min_by_key(|home| prices[home.index()])?;
        self.own_saver.note(home);
        for reg in group {
            let node = &self.graph.nodes[reg.index()];
            self.homes[reg.index()] = Some(home);
            // There is always room in memory.
            for neighbour in node.neighbours.iter().filter(|_| home != MEMORY) {
                self.open[neighbour.index()] = self.open[neighbour.index()] - RegSet::of(home);
            }
            for &callee in &node.crossed {
                self.callees
                    .entry(callee)
                    .and_modify(|saver| saver.note(home));
            }
        }
        Some(())
    }

    /// Of putting the group in each home, given the homes chosen so far.
    fn prices(&self, group: &[Reg]) -> Prices {
        let mut prices = Prices::default();
        let (mut in_data, mut in_address) = (0, 0);
        let mut crossed = Vec::new();
        for node in self.nodes(group) {
            (in_data, in_address) = (in_data + node.costs.data, in_address + node.costs.address);
            prices[MEMORY.index()] += node.costs.memory;
            for partner in &node.partners {
                let Some(home) = self.homes[partner.reg.index()] else {
                    continue;
                };
                let in_register = if home == MEMORY {
                    partner.across
                } else {
                    partner.apart
                };
                (in_data, in_address) = (in_data + in_register, in_address + in_register);
                if home != MEMORY {
                    prices[home.index()] -= partner.apart;
                    prices[MEMORY.index()] += partner.across;
                }
            }
            for callee in &node.crossed {
                if !crossed.contains(callee) {
                    crossed.push(*callee);
                    self.callees[callee].add_prices(&mut prices);
                }
            }
        }
        for reg in RegSet::ALLOCATABLE.iter() {
            prices[reg.index()] += if reg.is_data() { in_data } else { in_address };
        }
        self.own_saver.add_prices(&mut prices);
        prices
    }
}

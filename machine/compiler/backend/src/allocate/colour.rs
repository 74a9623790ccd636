//! Chooses a home for each virtual register, those with most to gain for their length first.
//!
//! Short lives therefore crowd into the lowest registers, which keeps the code regular.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::graph::{Graph, MOVE_COST, Node};
use crate::code::{Class, Depth, Reg, RegSet, RoutineId};
use crate::convention::Conventions;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Register(Reg),
    Memory,
}

/// What a routine must do about the registers that it changes.
#[derive(Clone, Copy)]
pub struct Duties {
    /// Those that it must restore, at this depth.
    pub preserved: RegSet,
    pub depth: Depth,
}

pub struct Colouring {
    /// `None` for a register that is not mentioned.
    pub homes: Vec<Option<Home>>,
    /// What callees must keep besides what they kept before.
    pub saves: FxHashMap<RoutineId, RegSet>,
}

struct Colourer<'a> {
    graph: &'a Graph,
    conventions: &'a Conventions,
    duties: Duties,
    pins: &'a FxHashMap<Reg, Class>,
    /// For each virtual register, the real ones that neither it nor its neighbours rule out.
    available: Vec<RegSet>,
    used: RegSet,
    result: Colouring,
}

/// `pins` are the registers that must get a register of some class. `None` if one cannot.
pub fn colour(
    graph: &Graph,
    conventions: &Conventions,
    duties: Duties,
    pins: &FxHashMap<Reg, Class>,
) -> Option<Colouring> {
    let mut homes = vec![None; graph.nodes.len()];
    for reg in RegSet::ALLOCATABLE.iter() {
        homes[reg.index()] = Some(Home::Register(reg));
    }
    let allowed = |index: usize| match pins.get(&Reg(index as u32)) {
        Some(Class::Data) => RegSet::DATA,
        Some(Class::Address) => RegSet::ALLOCATABLE - RegSet::DATA,
        None => RegSet::ALLOCATABLE,
    };
    let available = graph
        .nodes
        .iter()
        .enumerate()
        .map(|(index, node)| allowed(index) - node.forbidden)
        .collect();
    let result = Colouring {
        homes,
        saves: FxHashMap::default(),
    };
    let mut colourer = Colourer {
        graph,
        conventions,
        duties,
        pins,
        available,
        used: RegSet::NONE,
        result,
    };
    let mut order: Vec<Reg> = (Reg::FIRST_VIRTUAL..graph.nodes.len() as u32)
        .map(Reg)
        .filter(|reg| graph.nodes[reg.index()].width.is_some())
        .collect();
    order.sort_by_cached_key(|reg| {
        let node = &graph.nodes[reg.index()];
        let density =
            ((node.costs.memory - node.costs.in_register()) << 8) / i64::from(node.length + 1);
        (!pins.contains_key(reg), Reverse(density))
    });
    for reg in order {
        colourer.place(reg)?;
    }
    Some(colourer.result)
}

/// Of one more register in a `MOVEM` pair, where `already` are saved.
fn saving_cost(already: RegSet, frequency: i64) -> i64 {
    let bytes = if already.len() < 2 {
        2 * MOVE_COST * Depth::BYTES_WEIGHT
    } else {
        0
    };
    bytes + 4 * MOVE_COST * frequency
}

impl<'a> Colourer<'a> {
    fn node(&self, reg: Reg) -> &'a Node {
        &self.graph.nodes[reg.index()]
    }

    fn register_of(&self, reg: Reg) -> Option<Reg> {
        match self.result.homes[reg.index()]? {
            Home::Register(real) => Some(real),
            Home::Memory => None,
        }
    }

    fn place(&mut self, reg: Reg) -> Option<()> {
        let (node, costs) = (self.node(reg), self.costs(reg));
        let is_pinned = self.pins.contains_key(&reg);
        let best = self.available[reg.index()]
            .iter()
            .min_by_key(|real| costs[real.index()]);
        let Some(home) = best.filter(|real| is_pinned || costs[real.index()] <= node.costs.memory)
        else {
            self.result.homes[reg.index()] = Some(Home::Memory);
            return (!is_pinned).then_some(());
        };
        self.result.homes[reg.index()] = Some(Home::Register(home));
        self.used |= RegSet::of(home);
        for neighbour in &node.neighbours {
            self.available[neighbour.index()] =
                self.available[neighbour.index()] - RegSet::of(home);
        }
        for callee in node
            .crossed
            .iter()
            .filter(|callee| self.conventions[callee].clobbers().contains(home))
        {
            *self.result.saves.entry(*callee).or_default() |= RegSet::of(home);
        }
        Some(())
    }

    /// Of each real register as the home of `reg`.
    fn costs(&self, reg: Reg) -> [i64; 16] {
        let node = self.node(reg);
        let mut costs = std::array::from_fn(|index| {
            if Reg(index as u32).is_data() {
                node.costs.data
            } else {
                node.costs.address
            }
        });
        for &(partner, saving) in &node.partners {
            if let Some(real) = self.register_of(partner) {
                costs[real.index()] -= saving;
            } else if self.result.homes[partner.index()].is_none() && partner.is_virtual() {
                // What the partner cannot have later is worth less now.
                for real in self.available[partner.index()].iter() {
                    costs[real.index()] -= saving / 2;
                }
                self.add_wishes(partner, &mut costs, -1);
            }
        }
        for &neighbour in node
            .neighbours
            .iter()
            .filter(|neighbour| self.result.homes[neighbour.index()].is_none())
        {
            self.add_wishes(neighbour, &mut costs, 1);
        }
        for callee in &node.crossed {
            let convention = &self.conventions[callee];
            let saved =
                convention.saved | self.result.saves.get(callee).copied().unwrap_or_default();
            for real in (convention.written - saved).iter() {
                costs[real.index()] += saving_cost(saved, convention.frequency.unwrap_or(0));
            }
        }
        for real in (self.duties.preserved - self.used).iter() {
            costs[real.index()] += saving_cost(
                self.duties.preserved & self.used,
                self.duties.depth.frequency(),
            );
        }
        costs
    }

    /// Adds half of what `other` would save in each register, times `sign`.
    fn add_wishes(&self, other: Reg, costs: &mut [i64; 16], sign: i64) {
        for &(partner, saving) in &self.node(other).partners {
            if let Some(real) = self
                .register_of(partner)
                .filter(|&real| self.available[other.index()].contains(real))
            {
                costs[real.index()] += sign * saving / 2;
            }
        }
    }
}

//! Tidies the ways between blocks.

use super::liveness::Liveness;
use crate::code::{BitOp, Condition, Exit, Inst, Label, Lanes, Op, Operand, Routine, Size};

/// Skips empty blocks, turns branches to panics into traps, and joins blocks that always follow
/// each other. No edge is ever made to the entry, where the frame is set up.
pub fn simplify(routine: &mut Routine) {
    loop {
        let mut changed = false;
        for label in routine.reverse_postorder().into_iter().rev() {
            changed |= simplify_exit(routine, label);
        }
        if !(join_blocks(routine) | changed) {
            break;
        }
    }
    routine.clear_dead_blocks();
}

fn final_target(routine: &Routine, start: Label) -> Label {
    let mut target = start;
    for _ in 0..routine.blocks.len() {
        match routine.blocks[target].exit {
            Exit::Jump(next) if routine.blocks[target].insts.is_empty() => target = next,
            _ => return target,
        }
    }
    // An endless loop of nothing.
    start
}

fn simplify_exit(routine: &mut Routine, label: Label) -> bool {
    let mut exit = routine.blocks[label].exit.clone();
    exit.retarget(|target| final_target(routine, target));
    match exit {
        Exit::Branch {
            then, otherwise, ..
        } if then == otherwise => exit = Exit::Jump(then),
        Exit::Branch {
            condition,
            then,
            otherwise,
        } => {
            for (condition, taken, other) in [
                (condition, then, otherwise),
                (condition.negated(), otherwise, then),
            ] {
                let trap = match routine.blocks[taken].insts[..] {
                    _ if routine.blocks[taken].exit != Exit::Never => continue,
                    [] => None,
                    [
                        trap @ Inst {
                            op: Op::Trap(Condition::Always, message),
                            ..
                        },
                    ] => Some(Inst {
                        op: Op::Trap(condition, message),
                        ..trap
                    }),
                    _ => continue,
                };
                routine.blocks[label].insts.extend(trap);
                exit = Exit::Jump(other);
                break;
            }
        }
        Exit::Jump(target)
            if routine.blocks[target].insts.is_empty()
                && routine.blocks[target].exit == Exit::Return =>
        {
            exit = Exit::Return
        }
        _ => {}
    }
    std::mem::replace(&mut routine.blocks[label].exit, exit) != routine.blocks[label].exit
}

fn join_blocks(routine: &mut Routine) -> bool {
    let order = routine.reverse_postorder();
    let entrances = routine.entrances(&order);
    let mut changed = false;
    for label in order {
        while let Exit::Jump(next) = routine.blocks[label].exit
            && entrances[next] == 1
        {
            let next = &mut routine.blocks[next];
            let (insts, exit, origin) = (
                std::mem::take(&mut next.insts),
                std::mem::replace(&mut next.exit, Exit::Never),
                next.exit_origin,
            );
            let block = &mut routine.blocks[label];
            block.insts.extend(insts);
            (block.exit, block.exit_origin) = (exit, origin);
            changed = true;
        }
    }
    changed
}

/// Something that is counted down and compared with -1 needs no comparison: a word in a data
/// register becomes `DBRA`, and anything else borrows when it gets there.
pub fn form_counted_loops(routine: &mut Routine) {
    for block in routine.blocks.values_mut() {
        let (again, done) = match block.exit {
            Exit::Branch {
                condition: Condition::NotEqual,
                then,
                otherwise,
            } => (then, otherwise),
            Exit::Branch {
                condition: Condition::Equal,
                then,
                otherwise,
            } => (otherwise, then),
            _ => continue,
        };
        let Some((&test, rest)) = block.insts.split_last() else {
            continue;
        };
        let counter = test.destination;
        let touches = |inst: &Inst| match counter {
            Operand::Memory(memory) => {
                inst.accesses()
                    .any(|(other, size)| other.may_overlap(size, &memory, test.size))
                    || inst.op.is_barrier()
                    || inst.moves_address(&memory)
            }
            _ => (inst.lanes_read() | inst.lanes_written()).overlaps(test.lanes_read()),
        };
        if test.identity() == Inst::new(Op::Compare, test.size, -1, counter)
            && counter.is_plain()
            && !counter.is_address_register()
            && let Some(step) = rest.iter().rposition(touches)
            && rest[step].identity() == Inst::new(Op::Add, test.size, -1, counter)
        {
            block.insts.pop();
            let step = block.insts.remove(step);
            block.exit = match counter {
                Operand::Reg(counter) if test.size == Size::Word => Exit::Count {
                    counter,
                    again,
                    done,
                },
                _ => {
                    block.insts.push(step.with(Op::Sub, test.size, 1, counter));
                    Exit::Branch {
                        condition: Condition::HigherOrSame,
                        then: again,
                        otherwise: done,
                    }
                }
            };
        }
    }
}

/// Where one side of a branch only sets registers that the other side does not read, sets them
/// before the comparison, which saves that side's jump.
pub fn hoist_defaults(routine: &mut Routine) {
    let mut liveness = Liveness::new(routine);
    let entrances = routine.entrances(&liveness.order);
    for label in liveness.order.clone().into_iter().rev() {
        let block = &routine.blocks[label];
        let (
            Exit::Branch {
                then, otherwise, ..
            },
            Some(&test),
        ) = (block.exit.clone(), block.insts.last())
        else {
            continue;
        };
        if !matches!(test.op, Op::Compare | Op::Bit(BitOp::Test)) {
            continue;
        }
        let can_hoist = |&(side, other): &(Label, Label)| {
            let needed = (liveness.at_start[other] | test.lanes_read()) - Lanes::FLAGS;
            let is_harmless = |inst: &Inst| {
                inst.op == Op::Move
                    && inst.accesses().next().is_none()
                    && !inst.lanes_written().overlaps(needed)
            };
            let side_block = &routine.blocks[side];
            // On the way out of a loop, it would be repeated for nothing.
            let is_cheap = side_block.insts.len() <= 2
                && (side_block.heat.depth >= block.heat.depth || !block.heat.is_hot());
            entrances[side] == 1
                && matches!(side_block.exit, Exit::Jump(_))
                && is_cheap
                && side_block.insts.iter().all(is_harmless)
        };
        let sides = [(then, otherwise), (otherwise, then)];
        let Some((side, _)) = sides
            .into_iter()
            .filter(can_hoist)
            .min_by_key(|&(side, _)| routine.blocks[side].insts.len())
        else {
            continue;
        };
        let moves = std::mem::take(&mut routine.blocks[side].insts);
        liveness.at_start[side] = liveness.at_end(routine, side);
        let insts = &mut routine.blocks[label].insts;
        insts.splice(insts.len() - 1..insts.len() - 1, moves);
    }
}

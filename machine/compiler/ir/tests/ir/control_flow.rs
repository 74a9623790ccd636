use x4k_ir::{Block, Cfg, Dominators, FuncId, Loops};

#[test]
fn finds_dominators_and_nested_loops() {
    let module = crate::checked(&crate::with_main(
        "start:
            jump outer
        outer:
            branch 1:i8, inner, done
        inner:
            branch 1:i8, inner, latch
        latch:
            branch 1:i8, outer, done
        done:
            return
        unreached:
            jump done",
    ));
    let function = &module.functions[FuncId(0)];
    let [start, outer, inner, latch, done, unreached] = [0, 1, 2, 3, 4, 5].map(Block);
    let cfg = Cfg::new(function);
    assert_eq!(cfg.predecessors(done), [outer, latch]);
    assert!(!cfg.is_reached(unreached));

    let dominators = Dominators::new(function, &cfg);
    assert_eq!(dominators.parent(done), Some(outer));
    assert_eq!(dominators.common(latch, done), outer);
    assert_eq!(dominators.subtree(inner), [inner, latch]);
    assert!(!dominators.dominates(start, unreached));

    let loops = Loops::new(function, &cfg, &dominators);
    let depths = [start, outer, inner, latch, done].map(|block| loops.depth(block));
    assert_eq!(depths, [0, 1, 2, 1, 0]);
}

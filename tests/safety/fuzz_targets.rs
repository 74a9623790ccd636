//! A fuzzer gets deep into a reader only from seeds that the reader takes.

use x4k_tests::fuzzing::TARGETS;

#[test]
fn each_target_takes_its_seeds_and_refuses_rubbish() {
    for target in TARGETS {
        let seeds = target.seeds();
        assert!(!seeds.is_empty());
        for seed in seeds.iter().take(5) {
            assert_eq!(target.read(seed), Ok(()), "{}", target.name);
        }
        assert!(target.read(b"\0} rubbish {").is_err(), "{}", target.name);
    }
}

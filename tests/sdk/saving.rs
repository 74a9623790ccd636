//! Save RAM across runs.

use x4k_console::{Console, Setup};
use x4k_tests::Play;

use crate::{build, numbers};

#[test]
fn records_and_data_survive_a_restart_but_not_damage() {
    let cartridge = build(
        "let (high, fastest, runs) = (Record::new(0), Record::new(1), Record::new(63));
        let run = runs.get() + 1;
        runs.set(run);
        trace(high.raise(100_000 / run));
        trace(fastest.lower(50 * run));
        let mut data = [7u16; 40];
        trace(save::load(&mut [0u16; 39]).into());
        trace(save::load(&mut data).into());
        trace(data[39].into());
        data[39] += 1;
        save::store(&data);",
        &[],
    );
    let run = |save_ram: Vec<u8>| {
        let setup = Setup {
            save_ram,
            ..Setup::default()
        };
        let mut console = Console::with_setup(cartridge.clone(), setup);
        (
            numbers(&console.run_to_end().1),
            console.save_ram().to_vec(),
        )
    };
    let fresh = [100_000, 50, 0, 0, 7];
    let (first, saved) = run(Vec::new());
    assert_eq!(first, fresh);
    assert_eq!(run(saved.clone()).0, [100_000, 50, 0, 1, 8]);
    assert_eq!(run(vec![0xFF; 0x4000]).0, fresh);

    let mut damaged = saved;
    damaged[0x101] ^= 0x40;
    damaged.swap(0x400, 0x401);
    assert_eq!(run(damaged).0, [50_000, 50, 0, 0, 7]);
}

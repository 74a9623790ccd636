//! The machine as a call sees it: arguments, registers and memory.
//!
//! An access that finds nothing reads 0, and becomes a bus error when the call returns. So no
//! handler checks its pointers, but each must bound its loops.

use x4k_console::Console;
use x4k_console::cpu::{ADDRESS_MASK, AccessKind, BusWidth, Cpu, Exception};

use crate::files::Original;
use crate::log::Argument;
use crate::system::State;
use crate::{rom, shift_jis};

const ROM_START: u32 = 0xf0_0000;

pub struct Machine<'a> {
    pub console: &'a mut Console,
    pub state: &'a mut State,
    pub drive: &'a Original,
    pub number: u8,
    /// The instruction that made the call.
    pub caller: u32,
    /// Where the caller's SR and PC are stacked, unless it called the handler directly.
    pub frame: Option<u32>,
    /// What the call last gave as [`Unfinished`](crate::calls::Unusual::Unfinished), or 0.
    pub progress: u32,
    /// The arguments that have been read, for the log.
    pub arguments: Vec<Argument>,
    /// How many bytes of them were on the stack.
    pub popped: u32,
    /// The time that the call takes.
    pub clocks: u64,
    pub bad_access: Option<(u32, AccessKind)>,
    /// Ends the run.
    pub fatal: Option<Exception>,
}

/// Two words as a long.
pub fn pair(high: i32, low: i32) -> u32 {
    (high as u32) << 16 | u32::from(low as u16)
}

pub fn halves(long: u32) -> [i32; 2] {
    [long as i32 >> 16, (long as i16).into()]
}

impl<'a> Machine<'a> {
    pub fn new(console: &'a mut Console, state: &'a mut State, drive: &'a Original) -> Self {
        Self {
            console,
            state,
            drive,
            number: 0,
            caller: rom::CODE.start,
            frame: None,
            progress: 0,
            arguments: Vec::new(),
            popped: 0,
            clocks: 0,
            bad_access: None,
            fatal: None,
        }
    }

    pub fn cpu(&mut self) -> &mut Cpu {
        self.console.cpu_mut()
    }

    /// The figures that calls give are estimates of what a 10 MHz machine needs.
    pub fn spend(&mut self, count: impl TryInto<u64>, clocks_each: u64) {
        self.clocks += count.try_into().unwrap_or(0) * clocks_each;
    }

    pub fn note(&mut self, argument: Argument) {
        if self.arguments.len() < 8 && !self.arguments.contains(&argument) {
            self.arguments.push(argument);
        }
    }

    fn data_register(&mut self, number: usize, mask: u32) -> u32 {
        let value = self.cpu().d[number] & mask;
        self.note(Argument::Register('d', number, value));
        value
    }

    pub fn d(&mut self, number: usize) -> u32 {
        self.data_register(number, !0)
    }

    pub fn d_word(&mut self, number: usize) -> u16 {
        self.data_register(number, 0xffff) as u16
    }

    pub fn d_signed(&mut self, number: usize) -> i32 {
        (self.d_word(number) as i16).into()
    }

    pub fn d_byte(&mut self, number: usize) -> u8 {
        self.data_register(number, 0xff) as u8
    }

    pub fn a(&mut self, number: usize) -> u32 {
        let value = self.cpu().a[number];
        self.note(Argument::Register('a', number, value));
        value
    }

    /// The signed words at a1, and the address that follows them.
    pub fn record<const N: usize>(&mut self) -> ([i32; N], u32) {
        let address = self.cpu().a[1] & ADDRESS_MASK;
        let words = self.words(address);
        (self.arguments).extend(words.map(|word| Argument::Value(word as u32 & 0xffff)));
        (words, address + 2 * N as u32)
    }

    fn next_on_stack(&mut self, bytes: u32) -> u32 {
        self.popped += bytes;
        self.cpu().a[6].wrapping_add(self.popped - bytes)
    }

    pub fn pop_word(&mut self) -> u16 {
        let address = self.next_on_stack(2);
        let word = self.word(address);
        self.arguments.push(Argument::Value(word.into()));
        word
    }

    pub fn pop_long(&mut self) -> u32 {
        let address = self.next_on_stack(4);
        let long = self.long(address);
        self.arguments.push(Argument::Value(long));
        long
    }

    /// A pointer, without the byte that the bus ignores.
    pub fn pop_address(&mut self) -> u32 {
        self.pop_long() & ADDRESS_MASK
    }

    /// A pointer to a string, and the string.
    pub fn pop_string(&mut self) -> (u32, Vec<u8>) {
        let address = self.next_on_stack(4);
        let pointer = self.long(address);
        (pointer, self.logged_string(pointer))
    }

    /// A pointer to a name.
    pub fn pop_text(&mut self) -> String {
        shift_jis::decode(&self.pop_string().1)
    }

    pub fn logged_string(&mut self, address: u32) -> Vec<u8> {
        let string = self.string(address);
        let start = &string[..string.len().min(64)];
        self.arguments
            .push(Argument::Text(shift_jis::decode(start)));
        string
    }

    fn is_ram(&self, address: u32, length: u32) -> bool {
        u64::from(address) + u64::from(length) <= self.console.layout().ram.end.into()
    }

    fn fail(&mut self, address: u32, kind: AccessKind) {
        self.bad_access.get_or_insert((address, kind));
    }

    pub fn byte(&mut self, address: u32) -> u8 {
        let address = address & ADDRESS_MASK;
        if self.is_ram(address, 1) || address >= ROM_START {
            return self.console.memory().byte(address);
        }
        self.console.peek(address).unwrap_or_else(|| {
            self.fail(address, AccessKind::Read);
            0
        })
    }

    pub fn word(&mut self, address: u32) -> u16 {
        u16::from_be_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }

    pub fn long(&mut self, address: u32) -> u32 {
        u32::from(self.word(address)) << 16 | u32::from(self.word(address.wrapping_add(2)))
    }

    /// A long, without the byte that the bus ignores. Offsets can be added to it safely.
    pub fn pointer(&mut self, address: u32) -> u32 {
        self.long(address) & ADDRESS_MASK
    }

    pub fn words<const N: usize>(&mut self, address: u32) -> [i32; N] {
        std::array::from_fn(|at| (self.word(address.wrapping_add(2 * at as u32)) as i16).into())
    }

    /// They end early at a bad address.
    pub fn bytes(&mut self, address: u32, length: u32) -> Vec<u8> {
        let address = address & ADDRESS_MASK;
        self.spend(length.min(ADDRESS_MASK), 1);
        if self.is_ram(address, length) {
            return self
                .console
                .memory()
                .bytes(address..address + length)
                .into();
        }
        (address..address + length.min(ADDRESS_MASK))
            .map_while(|at| Some(self.byte(at)).filter(|_| self.bad_access.is_none()))
            .collect()
    }

    /// Up to the first zero.
    pub fn string(&mut self, address: u32) -> Vec<u8> {
        const MAX_BYTES: u32 = 1 << 20;
        let string: Vec<u8> = (0..MAX_BYTES)
            .map(|at| self.byte(address.wrapping_add(at)))
            .take_while(|&byte| byte != 0)
            .collect();
        if self.progress == 0 {
            self.spend(string.len(), 16);
        }
        string
    }

    fn write(&mut self, address: u32, width: BusWidth, value: u16) {
        let address = address & ADDRESS_MASK;
        if (self.console.write_for(self.caller, address, width, value)).is_err() {
            self.fail(address, AccessKind::Write);
        }
    }

    pub fn set_byte(&mut self, address: u32, value: u8) {
        self.write(address, BusWidth::Byte, value.into());
    }

    pub fn set_word(&mut self, address: u32, value: u16) {
        if address.is_multiple_of(2) {
            self.write(address, BusWidth::Word, value);
        } else {
            self.set_byte(address, (value >> 8) as u8);
            self.set_byte(address.wrapping_add(1), value as u8);
        }
    }

    pub fn set_long(&mut self, address: u32, value: u32) {
        self.set_word(address, (value >> 16) as u16);
        self.set_word(address.wrapping_add(2), value as u16);
    }

    pub fn set_words(&mut self, address: u32, words: impl IntoIterator<Item = u16>) {
        for (at, word) in (0..).zip(words) {
            self.set_word(address.wrapping_add(2 * at), word);
        }
    }

    /// Devices get words where they can, as some take no bytes.
    pub fn set_bytes(&mut self, address: u32, bytes: &[u8]) {
        let address = address & ADDRESS_MASK;
        self.spend(bytes.len(), 1);
        if self.is_ram(address, bytes.len() as u32) {
            return self.console.load(address, bytes);
        }
        let (first, rest) = bytes.split_at(bytes.len().min(address as usize % 2));
        let mut at = address;
        for piece in first.chunks(1).chain(rest.chunks(2)) {
            match *piece {
                _ if self.bad_access.is_some() => return,
                [high, low] => self.set_word(at, u16::from_be_bytes([high, low])),
                _ => self.set_byte(at, piece[0]),
            }
            at += piece.len() as u32;
        }
    }

    /// Returns the address of the zero that ends it.
    pub fn set_string(&mut self, address: u32, string: &[u8]) -> u32 {
        self.set_bytes(address, &[string, &[0]].concat());
        address.wrapping_add(string.len() as u32)
    }

    pub fn change_byte(&mut self, address: u32, mask: u8, bits: u8) {
        let old = self.byte(address);
        self.set_byte(address, old & !mask | bits & mask);
    }

    pub fn change_word(&mut self, address: u32, mask: u16, bits: u16) {
        let old = self.word(address);
        self.set_word(address, old & !mask | bits & mask);
    }

    /// Returns the old word, and leaves it if the new one is -1.
    pub fn exchange_word(&mut self, address: u32, new: u16) -> u32 {
        let old = self.word(address);
        if new != 0xffff {
            self.set_word(address, new);
        }
        old.into()
    }

    pub fn exchange_long(&mut self, address: u32, new: u32) -> u32 {
        let old = self.long(address);
        self.set_long(address, new);
        old
    }

    /// Makes room on the stack, and returns its address.
    pub fn reserve(&mut self, bytes: u32) -> u32 {
        let top = self.cpu().a[7].wrapping_sub(bytes);
        self.cpu().a[7] = top;
        top & ADDRESS_MASK
    }

    pub fn push(&mut self, long: u32) {
        let top = self.reserve(4);
        self.set_long(top, long);
    }

    pub fn pull(&mut self) -> u32 {
        let top = self.cpu().a[7];
        self.cpu().a[7] = top.wrapping_add(4);
        self.long(top)
    }
}

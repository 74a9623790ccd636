//! The memory that the processor reaches without asking the bus.

use std::ops::Range;

use bitflags::bitflags;

/// The bytes that 24 address lines reach.
pub const ADDRESS_SPACE: u32 = 1 << 24;
/// The bits of an address that reach the bus. A short call leaves `$FF` above them in the PC.
pub const ADDRESS_MASK: u32 = ADDRESS_SPACE - 1;
/// The unit of mapping.
pub const PAGE_SIZE: u32 = 1 << 12;

const PAGE_COUNT: usize = (ADDRESS_SPACE / PAGE_SIZE) as usize;
/// Spare bytes at the end let a long word be loaded from any address with no bounds check.
const STORAGE_SIZE: usize = ADDRESS_SPACE as usize + 3;

bitflags! {
    /// The accesses that a page serves directly.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Permissions: u8 {
        const READ = 1 << 0;
        const WRITE = 1 << 1;
        const EXECUTE = 1 << 2;
    }
}

/// How one page is mapped. The default sends everything to the bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub permissions: Permissions,
    /// In user mode the page has no permissions.
    pub supervisor_only: bool,
    /// Clocks added to each byte or word access. Pages with none are much faster to emulate.
    pub wait_states: u8,
}

impl Page {
    /// A page that either mode may use, with no wait states.
    pub const fn new(permissions: Permissions) -> Self {
        Self {
            permissions,
            supervisor_only: false,
            wait_states: 0,
        }
    }

    pub(crate) fn allows(self, wanted: Permissions, supervisor: bool) -> bool {
        self.permissions.contains(wanted) && (supervisor || !self.supervisor_only)
    }

    /// What the page serves with no wait states: to the user in the low four bits, and to the
    /// supervisor in the high four.
    fn shortcuts(self) -> u8 {
        let bits = self.permissions.bits();
        match (self.wait_states, self.supervisor_only) {
            (0, false) => bits << 4 | bits,
            (0, true) => bits << 4,
            _ => 0,
        }
    }
}

/// One kind of access in one processor mode, as a mask for [`Memory::has_shortcut`].
#[derive(Clone, Copy)]
pub(crate) struct Shortcut(u8);

impl Shortcut {
    pub(crate) fn new(permission: Permissions, supervisor: bool) -> Self {
        Self(permission.bits() << if supervisor { 4 } else { 0 })
    }
}

/// Storage for the whole address space, and a table of the pages that the processor uses directly.
///
/// Every address has a byte behind it, mapped or not; the host commits only those that are touched.
pub struct Memory {
    shortcuts: [u8; PAGE_COUNT],
    pages: Box<[Page; PAGE_COUNT]>,
    bytes: Box<[u8; STORAGE_SIZE]>,
    /// One less than the clocks between two refreshes. With all bits set there are none.
    pub(crate) refresh_mask: u64,
    pub(crate) refresh_clocks: u32,
}

impl Default for Memory {
    fn default() -> Self {
        Self::new()
    }
}

impl Memory {
    /// Zeroed memory with no page mapped.
    pub fn new() -> Self {
        Self {
            shortcuts: [0; PAGE_COUNT],
            pages: Box::new([Page::default(); PAGE_COUNT]),
            bytes: vec![0; STORAGE_SIZE]
                .try_into()
                .expect("the length is the array's"),
            refresh_mask: u64::MAX,
            refresh_clocks: 0,
        }
    }

    /// Stalls the processor for `clocks` after each instruction that passes a multiple of `period`,
    /// as the refresh of dynamic RAM would. The period is rounded up to a power of two.
    pub fn set_refresh(&mut self, period: u32, clocks: u32) {
        self.refresh_mask = u64::from(period).next_power_of_two() - 1;
        self.refresh_clocks = clocks;
    }

    /// Maps every page that `range` touches. Contents are kept.
    pub fn map(&mut self, range: Range<u32>, page: Page) {
        let range = clamp(range);
        if range.is_empty() {
            return;
        }
        let pages = range.start / PAGE_SIZE as usize..range.end.div_ceil(PAGE_SIZE as usize);
        self.shortcuts[pages.clone()].fill(page.shortcuts());
        self.pages[pages].fill(page);
    }

    /// The mapping at `address`.
    pub fn page(&self, address: u32) -> Page {
        self.pages[page_index(address)]
    }

    /// The part of `range` that lies in the address space, however it is mapped.
    pub fn bytes(&self, range: Range<u32>) -> &[u8] {
        &self.bytes[clamp(range)]
    }

    /// The part of `range` that lies in the address space, however it is mapped.
    pub fn bytes_mut(&mut self, range: Range<u32>) -> &mut [u8] {
        &mut self.bytes[clamp(range)]
    }

    /// Copies `data` to `address`, dropping what would lie beyond the address space.
    pub fn load(&mut self, address: u32, data: &[u8]) {
        let room = self.bytes_mut(address..ADDRESS_SPACE);
        let length = room.len().min(data.len());
        room[..length].copy_from_slice(&data[..length]);
    }

    /// Like the other accessors, this ignores the mapping and the address's top byte.
    #[inline]
    pub fn byte(&self, address: u32) -> u8 {
        self.bytes[offset(address)]
    }

    #[inline]
    pub fn word(&self, address: u32) -> u16 {
        u16::from_be_bytes(self.get(address))
    }

    #[inline]
    pub fn long(&self, address: u32) -> u32 {
        u32::from_be_bytes(self.get(address))
    }

    #[inline]
    pub fn set_byte(&mut self, address: u32, value: u8) {
        self.bytes[offset(address)] = value;
    }

    #[inline]
    pub fn set_word(&mut self, address: u32, value: u16) {
        self.set(address, value.to_be_bytes());
    }

    #[inline]
    pub fn set_long(&mut self, address: u32, value: u32) {
        self.set(address, value.to_be_bytes());
    }

    #[inline]
    pub(crate) fn has_shortcut(&self, address: u32, shortcut: Shortcut) -> bool {
        self.shortcuts[page_index(address)] & shortcut.0 != 0
    }

    #[inline]
    fn get<const N: usize>(&self, address: u32) -> [u8; N] {
        *self.bytes[offset(address)..]
            .first_chunk()
            .expect("spare bytes follow the last address")
    }

    #[inline]
    fn set<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        *self.bytes[offset(address)..]
            .first_chunk_mut()
            .expect("spare bytes follow the last address") = bytes;
    }
}

#[inline]
fn offset(address: u32) -> usize {
    (address % ADDRESS_SPACE) as usize
}

#[inline]
fn page_index(address: u32) -> usize {
    offset(address) / PAGE_SIZE as usize
}

fn clamp(range: Range<u32>) -> Range<usize> {
    let end = range.end.min(ADDRESS_SPACE);
    range.start.min(end) as usize..end as usize
}

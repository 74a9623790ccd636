//! Where the system keeps things in RAM. Programs read and write these, so below `$2000` they are
//! where the real system has them, and they are the only copy.

pub const IOCS_VECTORS: u32 = 0x400;

/// A bit for each scan code.
pub const KEYS_HELD: u32 = 0x800;
pub const KEY_LAMPS: u32 = 0x810;
pub const SHIFT_KEYS: u32 = 0x811;
pub const KEY_COUNT: u32 = 0x812;
pub const KEY_LAST_WRITTEN: u32 = 0x814;
pub const KEY_LAST_READ: u32 = 0x818;
pub const KEY_BUFFER: u32 = 0x81c;

pub const MOUSE_BYTES_DUE: u32 = 0x92a;
pub const MOUSE_PACKET_POINTER: u32 = 0x92c;
pub const MOUSE_PACKET: u32 = 0x930;
pub const MOUSE_REQUEST: u32 = 0x933;
pub const MOUSE_HANDLERS: [u32; 2] = [0x934, 0x938];

pub const SCREEN_MODE: u32 = 0x93c;
pub const GRAPHIC_PAGES: u32 = 0x93d;
pub const TEXT_ROW_BYTES: u32 = 0x93e;
pub const TEXT_PLANE: u32 = 0x944;
pub const CONSOLE_OFFSET: u32 = 0x948;
pub const GRAPHIC_PAGE: u32 = 0x95c;
pub const GRAPHIC_ROW_BYTES: u32 = 0x960;
/// One less than the number of colours, or 0 while graphics are off.
pub const GRAPHIC_COLOURS: u32 = 0x964;
pub const PEN: u32 = 0x966;
/// Left, top, right and bottom.
pub const CLIP: u32 = 0x968;
/// The last column, then the last row.
pub const CONSOLE_LIMITS: u32 = 0x970;
pub const CURSOR: u32 = 0x974;
pub const LEAD_BYTE: u32 = 0x990;
pub const CURSOR_DRAWN: u32 = 0x991;
pub const CURSOR_ON: u32 = 0x992;
pub const CURSOR_FORBIDDEN: u32 = 0x993;
pub const TEXT_COLOUR: u32 = 0x994;
pub const SAVED_COLOUR: u32 = 0x995;
pub const SAVED_CURSOR: u32 = 0x996;
pub const USER_FONT_ADDRESSES: u32 = 0x99a;

/// Four jobs of Timer C, each a period, a count and a routine.
pub const TICK_JOBS: u32 = 0x9b2;
pub const HUNDREDTHS_LEFT: u32 = 0x9cc;
pub const MINUTES: u32 = 0x9d6;
pub const FM_REGISTER_1B: u32 = 0x9da;
pub const SCREEN_USE: u32 = 0x9dc;
pub const CURRENT_IOCS_CALL: u32 = 0xa0e;

/// The least x and y, then the greatest.
pub const MOUSE_LIMITS: u32 = 0xa9a;
pub const MOUSE_SHOWN: u32 = 0xaa2;
pub const MOUSE_BUTTONS: u32 = 0xac6;
pub const MOUSE_MOVEMENT: u32 = 0xaca;
pub const MOUSE_POSITION: u32 = 0xace;

pub const ADPCM_STATE: u32 = 0xc32;
pub const DMA_STATE: u32 = 0xc34;
pub const GLYPH_BUFFER: u32 = 0xc46;
pub const SPEED_FIGURES: u32 = 0xcb8;
pub const CURSOR_STEADY: u32 = 0xd0c;
pub const DRAW_INVERTED: u32 = 0xd1a;

pub const DOS_VECTORS: u32 = 0x1800;
pub const MEMORY_END: u32 = 0x1c00;
pub const MEMORY_START: u32 = 0x1c04;
pub const DOS_DEPTH: u32 = 0x1c08;
pub const OUTER_DOS_CALL: u32 = 0x1c0a;
pub const VERIFY_MODE: u32 = 0x1c10;
pub const BREAK_MODE: u32 = 0x1c12;
pub const LAST_DEVICE: u32 = 0x1c1c;
pub const FIRST_BLOCK_POINTER: u32 = 0x1c20;
pub const PROCESS_POINTER: u32 = 0x1c28;
pub const OUTER_DOS_STACK: u32 = 0x1c5c;
pub const LAST_HANDLE: u32 = 0x1c6e;
pub const LAST_DRIVE: u32 = 0x1c73;
pub const EXIT_STATUS: u32 = 0x1cae;
pub const FLUSH_MODE: u32 = 0x1cba;

/// The supervisor's stack ends here.
pub const KERNEL: u32 = 0x6800;
pub const FPACK_VECTORS: u32 = 0x7000;
pub const CURRENT_PROCESS: u32 = 0x7400;
/// A table of blocks for each of two DMA channels.
pub const DMA_CHAINS: [u32; 2] = [0x7500, 0x7b00];
/// The first memory block, which is the kernel's own.
pub const KERNEL_BLOCK: u32 = 0x8200;
/// Drivers find these by searching for `NUL`, from the kernel's start or from its block.
pub const DEVICE_HEADERS: u32 = 0x8300;
pub const FILE_CONTROL_BLOCKS: u32 = 0x8400;
pub const USER_FONTS: u32 = 0xa800;
/// User mode may touch nothing below this.
pub const SHELL_BLOCK: u32 = 0x2_0000;
pub const ENVIRONMENT: u32 = 0x2_0100;
pub const COMMAND_LINE: u32 = 0x2_1100;
pub const SHELL_END: u32 = 0x2_4000;

//! Writes seeded random programs in the front end's manner, free of undefined behaviour.
//!
//! All data is records of one layout, in slots, in globals and behind parameters that may alias.

const TYPES: [(&str, u32); 3] = [("i8", 1), ("i16", 2), ("i32", 4)];
const CONDITIONS: [&str; 10] = [
    "eq", "ne", "ltu", "leu", "gtu", "geu", "lts", "les", "gts", "ges",
];
const RECORD_BYTES: u32 = 24;
/// Offset and type.
const FIELDS: [(u32, usize); 7] = [(0, 0), (1, 0), (2, 1), (4, 2), (8, 1), (20, 1), (22, 0)];
/// Offset, type, stride and length. They overlap each other and some fields.
const ARRAYS: [(u32, usize, u32, u32); 4] =
    [(8, 1, 2, 6), (10, 0, 4, 3), (12, 0, 1, 8), (8, 2, 4, 3)];

pub fn program(seed: u64) -> String {
    let mut generator = Generator {
        state: seed,
        ..Generator::default()
    };
    let table: Vec<_> = (0..RECORD_BYTES)
        .map(|_| format!("{:02x}", generator.below(5).pow(3)))
        .collect();
    let mut text = format!(
        "constant @table align 2 [{}]\nvariable @state align 2 zeros {RECORD_BYTES}\n\
         variable @held align 2 [00 00 00 00] {{ 0: @state }}\nentry @main\n",
        table.join(" ")
    );
    for _ in 0..generator.below(4) {
        text += &generator.function(false);
    }
    text + &generator.function(true)
}

#[derive(Default)]
struct Generator {
    state: u64,
    /// The type of each function's scalar parameter and result, and whether it has an address.
    functions: Vec<(usize, bool)>,
    slots: String,
    body: String,
    names: u32,
    records: Vec<String>,
    /// Slots and their types. Those of loop counters are only read.
    scalars: Vec<(String, usize)>,
    counters: Vec<(String, usize)>,
    /// Where `break` and `continue` lead.
    exits: Vec<String>,
}

impl Generator {
    fn below(&mut self, bound: u32) -> u32 {
        self.state = self
            .state
            .wrapping_mul(0x5851_f42d_4c95_7f2d)
            .wrapping_add(0x1405_7b7e_f767_814f);
        let mixed = (self.state ^ self.state >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed >> 32) as u32 % bound
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    fn any_type(&mut self) -> usize {
        self.below(3) as usize
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, text: String) {
        self.body += &format!("    {text}\n");
    }

    fn label(&mut self, label: &str) {
        self.body += &format!("{label}:\n");
    }

    fn define(&mut self, ty: &str, text: String) -> String {
        let name = self.name("v");
        self.line(format!("{name}: {ty} = {text}"));
        name
    }

    fn slot(&mut self, bytes: u32) -> String {
        let name = self.name("s");
        self.slots += &format!("    slot {name} {bytes} align 2\n");
        self.line(format!("discard {name}"));
        name
    }

    fn local(&mut self, ty: usize, value: &str) -> String {
        let slot = self.slot(TYPES[ty].1);
        self.line(format!("store {slot}, {value}"));
        slot
    }

    fn function(&mut self, is_main: bool) -> String {
        let (ty, has_address) = (self.any_type(), self.below(5) == 0);
        let name = TYPES[ty].0;
        (self.slots, self.body) = Default::default();
        (self.records, self.scalars) = (vec!["@state".into()], Vec::new());
        let head = if is_main {
            self.label("start");
            "@main()".to_owned()
        } else {
            self.label(&format!("start(p: ptr, q: ptr, x: {name})"));
            self.records.extend(["p".into(), "q".into(), "p".into()]);
            let slot = self.local(ty, "x");
            self.scalars.push((slot, ty));
            let abi = if has_address { "fixed" } else { "" };
            let inline = self.pick(&["", "never_inline"]);
            format!(
                "@f{}(ptr, ptr, {name}) -> ({name}) {abi} {inline}",
                self.functions.len()
            )
        };
        self.new_record();
        for _ in 0..1 + self.below(8) {
            self.statement(3);
        }
        if is_main {
            for _ in 0..4 {
                self.trace();
            }
            self.line("return".into());
        } else {
            let result = self.expression(ty, 2);
            self.line(format!("return {result}"));
            self.functions.push((ty, has_address));
        }
        format!("fn {head} {{\n{}{}}}\n", self.slots, self.body)
    }

    fn constant(&mut self, ty: usize) -> String {
        let edges = [
            -1,
            -2,
            15,
            16,
            127,
            128,
            255,
            256,
            -128,
            32767,
            32768,
            65535,
            65536,
            1 << 31,
        ];
        let number: i64 = if self.below(3) == 0 {
            self.pick(&edges)
        } else {
            self.below(9).into()
        };
        format!("{number}:{}", TYPES[ty].0)
    }

    fn convert(&mut self, value: String, from: usize, to: usize) -> String {
        let op = match from.cmp(&to) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Less => self.pick(&["zext", "sext"]),
            std::cmp::Ordering::Greater => "trunc",
        };
        self.define(TYPES[to].0, format!("{op} {value}"))
    }

    fn record(&mut self, writable: bool) -> String {
        match self.below(16) {
            0 => self.define("ptr", "load @held".into()),
            1..4 if !writable => "@table".into(),
            _ => self.pick(&self.records.clone()),
        }
    }

    fn place(&mut self, writable: bool, depth: u32) -> (String, usize) {
        let kind = self.below(8);
        if kind < 2 && !writable && !self.counters.is_empty() {
            return self.pick(&self.counters.clone());
        } else if kind < 4 && !self.scalars.is_empty() {
            return self.pick(&self.scalars.clone());
        }
        let record = self.record(writable);
        if kind < 6 || depth == 0 {
            let (offset, ty) = self.pick(&FIELDS);
            return (
                self.define("ptr", format!("offset {record}, {offset}:i32")),
                ty,
            );
        }
        let (offset, ty, stride, length) = self.pick(&ARRAYS);
        let mut index = self.expression(2, depth - 1);
        if self.below(12) != 0 {
            index = self.define("i32", format!("remu {index}, {length}:i32"));
        }
        self.line(format!("check ltu {index}, {length}:i32, \"index\""));
        let array = self.define("ptr", format!("offset {record}, {offset}:i32"));
        let bytes = self.define("i32", format!("mul {index}, {stride}:i32"));
        (self.define("ptr", format!("offset {array}, {bytes}")), ty)
    }

    fn condition(&mut self, depth: u32) -> String {
        let (ty, condition) = (self.any_type(), self.pick(&CONDITIONS));
        let (left, right) = (self.expression(ty, depth), self.expression(ty, 0));
        let holds = self.define("i8", format!("compare {condition} {left}, {right}"));
        if self.below(4) != 0 {
            return holds;
        }
        let (slot, more, done) = (self.local(0, &holds), self.name("b"), self.name("b"));
        let targets = self.pick(&[[&more, &done], [&done, &more]]);
        self.line(format!("branch {holds}, {}, {}", targets[0], targets[1]));
        self.label(&more);
        let condition = self.pick(&CONDITIONS);
        let bound = self.constant(ty);
        let second = self.define("i8", format!("compare {condition} {left}, {bound}"));
        self.line(format!("store {slot}, {second}\n    jump {done}"));
        self.label(&done);
        self.define("i8", format!("load {slot}"))
    }

    fn expression(&mut self, ty: usize, depth: u32) -> String {
        let (name, bytes) = TYPES[ty];
        let kind = self.below(if depth == 0 { 4 } else { 14 });
        match kind {
            0 => self.constant(ty),
            1..4 => {
                let (address, from) = self.place(false, depth);
                let value = self.define(TYPES[from].0, format!("load {address}"));
                self.convert(value, from, ty)
            }
            4 | 5 => {
                let from = self.any_type();
                let value = self.expression(from, depth - 1);
                self.convert(value, from, ty)
            }
            6 => {
                let holds = self.condition(depth - 1);
                self.convert(holds, 0, ty)
            }
            7 => {
                let (op, value) = (self.pick(&["neg", "not"]), self.expression(ty, depth - 1));
                self.define(name, format!("{op} {value}"))
            }
            _ => {
                let left = self.expression(ty, depth - 1);
                let mut right = if self.below(2) == 0 {
                    self.constant(ty)
                } else {
                    self.expression(ty, depth - 1)
                };
                let op = match kind {
                    8 => {
                        right = self.define(name, format!("and {right}, {}:{name}", bytes * 8 - 1));
                        self.pick(&["shl", "shru", "shrs", "rotl", "rotr"])
                    }
                    9 => {
                        right = self.define(name, format!("and {right}, 127:{name}"));
                        right = self.define(name, format!("add {right}, 1:{name}"));
                        self.pick(&["divu", "divs", "remu", "rems"])
                    }
                    _ => self.pick(&["add", "add", "sub", "mul", "and", "or", "xor"]),
                };
                self.define(name, format!("{op} {left}, {right}"))
            }
        }
    }

    fn trace(&mut self) {
        let value = self.expression(2, 1);
        self.line(format!("store volatile 0xec0000:ptr, {value}"));
    }

    fn new_record(&mut self) {
        let slot = self.slot(RECORD_BYTES);
        self.overwrite(&slot, 0, RECORD_BYTES);
        self.records.push(slot);
    }

    fn overwrite(&mut self, record: &str, offset: u32, bytes: u32) {
        let to = self.define("ptr", format!("offset {record}, {offset}:i32"));
        if self.below(2) == 0 {
            let ty = self.any_type();
            let value = self.expression(ty, 0);
            self.line(format!(
                "fill {to}, {value}, {} align 2",
                bytes / TYPES[ty].1
            ));
        } else {
            let source = self.record(false);
            let from = self.define("ptr", format!("offset {source}, {offset}:i32"));
            self.line(format!("copy {to}, {from}, {bytes} align 2"));
        }
    }

    fn block(&mut self, depth: u32, next: &str) {
        let in_scope = (self.records.len(), self.scalars.len());
        for _ in 0..self.below(4) {
            self.statement(depth);
        }
        self.records.truncate(in_scope.0);
        self.scalars.truncate(in_scope.1);
        self.line(format!("jump {next}"));
    }

    fn statement(&mut self, depth: u32) {
        match self.below(if depth == 0 { 12 } else { 18 }) {
            0 | 1 => self.trace(),
            2 => {
                let ty = self.any_type();
                let value = self.expression(ty, 1);
                let slot = self.local(ty, &value);
                self.scalars.push((slot, ty));
            }
            3..6 => {
                let (address, ty) = self.place(true, 2);
                let value = self.expression(ty, 2);
                self.line(format!("store {address}, {value}"));
            }
            6 | 7 => {
                let (address, ty) = self.place(true, 1);
                let (name, step) = (TYPES[ty].0, self.pick(&[1, 1, -1, 3]));
                let old = self.define(name, format!("load {address}"));
                let new = self.define(name, format!("add {old}, {step}:{name}"));
                self.line(format!("store {address}, {new}"));
            }
            8 => self.new_record(),
            9 => {
                let record = self.record(true);
                let (offset, bytes) = self.pick(&[(0, RECORD_BYTES), (0, 8), (8, 12), (20, 4)]);
                self.overwrite(&record, offset, bytes);
            }
            10 | 11 => self.call(),
            12..15 => self.choice(depth - 1),
            _ => self.repetition(depth - 1),
        }
    }

    fn call(&mut self) {
        if self.functions.is_empty() {
            return self.trace();
        }
        let index = self.below(self.functions.len() as u32);
        let (ty, has_address) = self.functions[index as usize];
        let (p, q, x) = (self.record(true), self.record(true), self.expression(ty, 1));
        let lends = self.below(8) == 0;
        let earlier = self.define("ptr", "load @held".into());
        if lends {
            self.line(format!("store @held, {p}"));
        }
        let mut callee = format!("@f{index}");
        if has_address {
            let slot = self.local(2, &callee);
            let volatile = self.pick(&["", "volatile"]);
            callee = self.define("ptr", format!("load {volatile} {slot}"));
        }
        let result = self.define(TYPES[ty].0, format!("call {callee}({p}, {q}, {x})"));
        if lends {
            self.line(format!("store @held, {earlier}"));
        }
        let slot = self.local(ty, &result);
        self.scalars.push((slot, ty));
    }

    fn choice(&mut self, depth: u32) {
        let arms = [(); 3].map(|()| self.name("b"));
        let ([first, second, third], done) = (&arms, self.name("b"));
        let ty = self.any_type();
        let initial = self.constant(ty);
        let result = self.local(ty, &initial);
        if self.below(4) == 0 {
            let value = self.expression(ty, 1);
            self.line(format!(
                "switch {value}, 0: {first}, 1: {second}, 2: {first}, 3: {done}, else {third}"
            ));
        } else {
            let holds = self.condition(1);
            self.line(format!("branch {holds}, {first}, {second}"));
        }
        for arm in &arms {
            self.label(arm);
            let value = if self.below(3) == 0 {
                self.expression(ty, 0)
            } else {
                self.constant(ty)
            };
            self.line(format!("store {result}, {value}"));
            let leaves = !self.exits.is_empty() && self.below(6) == 0;
            let next = if leaves {
                self.pick(&self.exits.clone())
            } else {
                done.clone()
            };
            let depth = self.below(depth + 1);
            self.block(depth, &next);
        }
        self.label(&done);
        self.scalars.push((result, ty));
    }

    /// Counts up or down, and walks a pointer over an array meanwhile.
    fn repetition(&mut self, depth: u32) {
        let [head, body, done] = [(); 3].map(|()| self.name("b"));
        let ty = self.any_type();
        let name = TYPES[ty].0;
        let (offset, element, stride, length) = self.pick(&ARRAYS);
        let mut count = format!("{}:{name}", self.below(length + 1));
        if self.below(3) == 0 {
            let value = self.expression(ty, 0);
            count = self.define(name, format!("remu {value}, {}:{name}", length + 1));
        }
        let base = self.constant(ty);
        let top = self.define(name, format!("add {base}, {count}"));
        let (start, end, step, condition) = match self.below(4) {
            0 => (top, base, -1, self.pick(&["ne", "gtu", "gts"])),
            1 => (base, top, 1, self.pick(&["ne", "ltu", "lts"])),
            2 => (count, format!("0:{name}"), -1, "ne"),
            _ => (format!("0:{name}"), count, 1, "ltu"),
        };
        let record = self.record(true);
        let first = self.define("ptr", format!("offset {record}, {offset}:i32"));
        let (counter, cursor) = (self.local(ty, &start), self.local(2, &first));
        self.line(format!("jump {head}"));
        self.label(&head);
        let now = self.define(name, format!("load {counter}"));
        let holds = self.define("i8", format!("compare {condition} {now}, {end}"));
        self.line(format!("branch {holds}, {body}, {done}"));
        self.label(&body);
        let next = self.define(name, format!("add {now}, {step}:{name}"));
        let item = self.define("ptr", format!("load {cursor}"));
        let further = self.define("ptr", format!("offset {item}, {stride}:i32"));
        self.line(format!(
            "store {counter}, {next}\n    store {cursor}, {further}"
        ));
        let index = self.local(ty, &now);
        self.counters.push((index, ty));
        self.scalars.push((item, element));
        self.exits.extend([head.clone(), done.clone()]);
        self.block(depth, &head);
        self.exits.truncate(self.exits.len() - 2);
        self.scalars.pop();
        self.counters.pop();
        self.label(&done);
    }
}

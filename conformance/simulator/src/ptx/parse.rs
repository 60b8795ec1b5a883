//! The directives of a module, and the operands of its instructions.

use super::tokens::Tokens;
use super::{Action, Edge, Instruction, LANES, Module, Register, SPECIAL, decode, order};
use crate::fault::Fault;
use crate::heap::Heap;
use crate::memory::Space;
use std::collections::HashMap;
use std::ops::Range;

pub(super) fn module(code: &[u8], heap: &mut Heap) -> Result<Module, Fault> {
    let text = str::from_utf8(code).map_err(Fault::malformed)?.trim_end_matches('\0');
    let special =
        SPECIAL.iter().zip(0..).map(|(name, at)| (name.to_string(), Symbol::Register(at)));
    let mut parser = Parser {
        tokens: Tokens::new(text),
        module: Module { registers: SPECIAL.len(), ..Module::default() },
        scopes: vec![special.collect()],
        constants: HashMap::new(),
        functions: HashMap::new(),
        labels: HashMap::new(),
        tables: HashMap::new(),
        jumps: Vec::new(),
        calls: Vec::new(),
        sizes: HashMap::new(),
        heap,
    };
    parser.scopes[0].insert("WARP_SZ".to_owned(), Symbol::Variable(LANES as u64, 0));
    while !parser.tokens.peek(0).is_empty() {
        parser.directive()?;
    }
    parser.finish()
}

#[derive(Clone, Copy)]
enum Symbol {
    Register(Register),
    /// Its generic address and its size.
    Variable(u64, usize),
}

struct Function {
    start: usize,
    results: Vec<Range<usize>>,
    parameters: Vec<Range<usize>>,
}

/// A call, whose function may be defined further down.
struct Call<'a> {
    index: usize,
    name: &'a str,
    results: Vec<Range<usize>>,
    arguments: Vec<Range<usize>>,
}

impl Call<'_> {
    fn action(&self, callee: &Function) -> Action {
        let pairs = |to: &[Range<usize>], from: &[Range<usize>]| {
            to.iter().map(|to| to.start).zip(from.iter().cloned()).collect()
        };
        Action::Call {
            start: callee.start,
            arguments: pairs(&callee.parameters, &self.arguments),
            results: pairs(&self.results, &callee.results),
        }
    }
}

/// As an instruction has it.
pub(super) enum Operand {
    Value(Register),
    /// `a|b`
    Pair(Register, Register),
    /// `{a, b}`
    List(Vec<Register>),
    /// `[a+4]`
    Address(Register, u64),
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    module: Module,
    scopes: Vec<HashMap<String, Symbol>>,
    constants: HashMap<u64, Register>,
    functions: HashMap<&'a str, Function>,
    labels: HashMap<&'a str, usize>,
    /// The lists of labels for indirect branches.
    tables: HashMap<&'a str, Vec<&'a str>>,
    /// Each branch, with its label or list.
    jumps: Vec<(usize, &'a str)>,
    calls: Vec<Call<'a>>,
    /// How much of each space is taken, by its base. No function calls itself, so each has a place
    /// of its own in the stack.
    sizes: HashMap<u64, usize>,
    heap: &'a mut Heap,
}

impl<'a> Parser<'a> {
    fn directive(&mut self) -> Result<(), Fault> {
        match self.tokens.next()? {
            ".version" | ".target" | ".address_size" => self.tokens.next().map(drop),
            ".visible" | ".weak" | ";" => Ok(()),
            ".global" => self.variable(Space::Global).map(drop),
            ".shared" => self.variable(Space::Shared).map(drop),
            ".func" => {
                let (results, name) = (self.parameters(Space::Stack)?, self.tokens.next()?);
                let (start, parameters) = (self.module.code.len(), self.parameters(Space::Stack)?);
                self.tokens.eat(".noreturn");
                if self.tokens.eat("{") {
                    self.block()?;
                    self.functions.insert(name, Function { start, results, parameters });
                }
                Ok(())
            }
            ".entry" => self.kernel(),
            other => Err(Fault::unknown(&format!("{other} {}", self.tokens.statement()))),
        }
    }

    fn kernel(&mut self) -> Result<(), Fault> {
        self.module.shape.name = self.tokens.next()?.to_owned();
        self.module.parameters = self.parameters(Space::Arguments)?;
        self.module.shape.max_threads = 1024;
        while !self.tokens.eat("{") {
            if self.tokens.next()? == ".maxntid" {
                self.module.shape.max_threads = self.tokens.number()?.min(1024) as u32;
            }
        }
        self.module.entry = self.module.code.len();
        self.block()
    }

    fn parameters(&mut self, space: Space) -> Result<Vec<Range<usize>>, Fault> {
        let mut all = Vec::new();
        if self.tokens.eat("(") {
            while !self.tokens.eat(")") {
                self.tokens.expect(".param")?;
                all.push(self.variable(space)?);
                self.tokens.eat(",");
            }
        }
        Ok(all)
    }

    /// Declares one, and tells where it lies in its space.
    fn variable(&mut self, space: Space) -> Result<Range<usize>, Fault> {
        let (mut align, mut unit) = (1, 0);
        while self.tokens.peek(0).starts_with('.') {
            match self.tokens.next()? {
                ".align" if unit == 0 => align = self.tokens.number()? as usize,
                // That of what a pointer points to.
                ".align" => drop(self.tokens.number()?),
                word => unit = decode::kind(&word[1..]).map_or(unit, |it| it.bits() as usize / 8),
            }
        }
        let (name, mut size) = (self.tokens.next()?, unit);
        if self.tokens.eat("[") {
            size *= self.tokens.number()? as usize;
            self.tokens.expect("]")?;
        }
        let address = if space == Space::Global {
            let mut contents = self.initialiser(unit)?;
            contents.resize(size, 0);
            let address = self.heap.store(&contents).ok_or(Fault::malformed("it is too large"))?;
            self.module.shape.constants.push(address);
            address
        } else {
            let taken = self.sizes.entry(space.base()).or_default();
            *taken = taken.next_multiple_of(align.max(unit)) + size;
            space.base() + (*taken - size) as u64
        };
        self.declare(name.to_owned(), Symbol::Variable(address, size));
        Ok(within_space(address, size))
    }

    fn initialiser(&mut self, unit: usize) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        if self.tokens.eat("=") {
            while self.tokens.peek(0) != ";" {
                if !["{", ",", "}"].iter().any(|sign| self.tokens.eat(sign)) {
                    bytes.extend(&self.tokens.number()?.to_le_bytes()[..unit]);
                }
            }
        }
        Ok(bytes)
    }

    /// What follows an opening brace.
    fn block(&mut self) -> Result<(), Fault> {
        self.scopes.push(HashMap::new());
        loop {
            let start = self.tokens.position;
            match self.tokens.next()? {
                "}" => break,
                ";" => {}
                "{" => self.block()?,
                ".reg" => self.registers()?,
                ".local" => self.module.shape.stack_bytes += self.variable(Space::Stack)?.len(),
                ".param" => _ = self.variable(Space::Stack)?,
                ".shared" => _ = self.variable(Space::Shared)?,
                ".pragma" => drop(self.tokens.next()?),
                label if self.tokens.eat(":") => self.label(label)?,
                _ => {
                    self.tokens.position = start;
                    self.instruction()?;
                }
            }
        }
        self.scopes.pop();
        Ok(())
    }

    fn label(&mut self, label: &'a str) -> Result<(), Fault> {
        self.labels.insert(label, self.module.code.len());
        let mut has_more = self.tokens.eat(".branchtargets");
        while has_more {
            self.tables.entry(label).or_default().push(self.tokens.next()?);
            has_more = self.tokens.eat(",");
        }
        Ok(())
    }

    fn registers(&mut self) -> Result<(), Fault> {
        self.tokens.next()?;
        while self.tokens.peek(0) != ";" {
            let name = self.tokens.next()?;
            let mut names = vec![name.to_owned()];
            if self.tokens.eat("<") {
                names =
                    (0..self.tokens.number()?).map(|number| format!("{name}{number}")).collect();
                self.tokens.expect(">")?;
            }
            for name in names {
                let register = self.new_register();
                self.declare(name, Symbol::Register(register));
            }
            self.tokens.eat(",");
        }
        Ok(())
    }

    fn instruction(&mut self) -> Result<(), Fault> {
        let (text, index) = (self.tokens.statement(), self.module.code.len());
        let mut guard = None;
        if self.tokens.eat("@") {
            let wanted = !self.tokens.eat("!");
            guard = Some((self.value()?, wanted));
        }
        let action = match self.tokens.next()? {
            name @ ("bra" | "bra.uni" | "brx.idx") => {
                let choice = (name == "brx.idx").then(|| self.value()).transpose()?;
                self.tokens.eat(",");
                self.jumps.push((index, self.tokens.next()?));
                Action::Branch { targets: Vec::new(), choice }
            }
            "call" | "call.uni" => {
                let (results, name) = (self.passed()?, self.tokens.next()?);
                self.tokens.eat(",");
                let arguments = self.passed()?;
                self.calls.push(Call { index, name, results, arguments });
                // Until `finish` knows every function.
                Action::Trap
            }
            name => {
                let operands = self.operands().map_err(|fault| fault.at(&text))?;
                decode::action(name, &operands).ok_or_else(|| Fault::unknown(&text))?
            }
        };
        let next = Edge { to: index + 1, rank: 0 };
        self.module.code.push(Instruction { text, guard, action, next, ends_block: false });
        self.tokens.expect(";")
    }

    /// The variables in the parentheses of a call, if it has any here.
    fn passed(&mut self) -> Result<Vec<Range<usize>>, Fault> {
        let mut all = Vec::new();
        if self.tokens.eat("(") {
            while !self.tokens.eat(")") {
                let Symbol::Variable(address, size) = self.symbol()? else {
                    return Err(Fault::unknown("a call that passes a register"));
                };
                all.push(within_space(address, size));
                self.tokens.eat(",");
            }
            self.tokens.eat(",");
        }
        Ok(all)
    }

    fn operands(&mut self) -> Result<Vec<Operand>, Fault> {
        let mut all = Vec::new();
        while self.tokens.peek(0) != ";" {
            all.push(if self.tokens.eat("{") {
                let mut list = Vec::new();
                while !self.tokens.eat("}") {
                    list.push(self.value()?);
                    self.tokens.eat(",");
                }
                Operand::List(list)
            } else if self.tokens.eat("[") {
                let base = self.value()?;
                let offset = if self.tokens.eat("+") { self.tokens.number()? } else { 0 };
                self.tokens.expect("]").map(|()| Operand::Address(base, offset))?
            } else {
                let first = self.value()?;
                if self.tokens.eat("|") {
                    Operand::Pair(first, self.value()?)
                } else {
                    Operand::Value(first)
                }
            });
            self.tokens.eat(",");
        }
        Ok(all)
    }

    fn value(&mut self) -> Result<Register, Fault> {
        let constant = if self.tokens.is_at_number() {
            self.tokens.number()?
        } else if self.tokens.eat("_") {
            return Ok(self.new_register());
        } else {
            match self.symbol()? {
                Symbol::Register(register) => return Ok(register),
                Symbol::Variable(address, _) => address,
            }
        };
        if !self.constants.contains_key(&constant) {
            let register = self.new_register();
            self.constants.insert(constant, register);
        }
        Ok(self.constants[&constant])
    }

    fn symbol(&mut self) -> Result<Symbol, Fault> {
        let name = self.tokens.next()?;
        let found = self.scopes.iter().rev().find_map(|scope| scope.get(name));
        found.copied().ok_or_else(|| Fault::unknown(name))
    }

    fn declare(&mut self, name: String, symbol: Symbol) {
        self.scopes.last_mut().expect("the module is a scope").insert(name, symbol);
    }

    fn new_register(&mut self) -> Register {
        self.module.registers += 1;
        self.module.registers - 1
    }

    fn finish(self) -> Result<Module, Fault> {
        let Self { mut module, labels, tables, .. } = self;
        for (index, label) in self.jumps {
            let edge = |label: &&str| {
                // What cannot be reached may be an empty block at the end, where a trap will stand.
                Ok(Edge { to: *labels.get(label).ok_or_else(|| Fault::unknown(label))?, rank: 0 })
            };
            let edges = tables
                .get(label)
                .map_or(&[label][..], Vec::as_slice)
                .iter()
                .map(edge)
                .collect::<Result<_, Fault>>()?;
            if let Action::Branch { targets, .. } = &mut module.code[index].action {
                *targets = edges;
            }
        }
        for call in self.calls {
            let callee = self.functions.get(call.name).ok_or_else(|| Fault::unknown(call.name))?;
            module.code[call.index].action = call.action(callee);
        }
        let (text, next) = ("the end of the code".to_owned(), Edge::default());
        module.code.push(Instruction {
            text,
            guard: None,
            action: Action::Trap,
            next,
            ends_block: true,
        });
        let starts = self.functions.values().map(|function| function.start).chain([module.entry]);
        order::rank_edges(&mut module.code, &Vec::from_iter(starts));

        let size = |space: Space| self.sizes.get(&space.base()).copied().unwrap_or(0);
        module.shape.warp_width = LANES as u32;
        module.shape.shared_bytes = size(Space::Shared);
        module.shape.call_bytes = size(Space::Stack) - module.shape.stack_bytes;
        module.constants = self.constants.into_iter().map(|(value, at)| (at, value)).collect();
        Ok(module)
    }
}

fn within_space(address: u64, size: usize) -> Range<usize> {
    address as u32 as usize..address as u32 as usize + size
}

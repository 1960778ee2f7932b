//! Sorting and merging a module's functions.
//!
//! Much of a game is copies of generic functions, one for each type, which the linker scatters. gzip finds a repeat only
//! within 32 kB, so putting the copies side by side saves close to a tenth.

use std::{collections::HashMap, convert::Infallible};

use anyhow::Result;
use wasm_encoder::{
    CodeSection, FunctionSection, Module,
    reencode::{Error, Reencode},
};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser, Payload,
    TypeRef,
};

/// Each round of merging can make more callers alike. Later ones gain little.
const ROUNDS: usize = 6;

/// The module with its functions sorted by name, and then stripped of their names.
pub(super) fn sort(wasm: &[u8]) -> Result<Vec<u8>> {
    let Functions { imported, list } = Functions::of(wasm)?;
    let mut bodies: Vec<_> = (0..list.len()).collect();
    // Copies of one length are the most alike.
    bodies.sort_by_key(|body| (list[*body].name, list[*body].code.len()));
    let mut new_indices: Vec<_> = (0..).take(imported + bodies.len()).collect();
    for (place, body) in bodies.iter().enumerate() {
        new_indices[imported + body] = (imported + place) as u32;
    }
    Order { new_indices, bodies }.apply(wasm)
}

/// The module with only the first of the functions that are the same.
pub(super) fn merge(wasm: Vec<u8>) -> Result<Vec<u8>> {
    (0..ROUNDS).try_fold(wasm, |wasm, _| {
        let Functions { imported, list } = Functions::of(&wasm)?;
        let mut order = Order { new_indices: (0..).take(imported).collect(), bodies: Vec::new() };
        let mut firsts = HashMap::new();
        for (body, function) in list.iter().enumerate() {
            let first = firsts.entry((function.signature, function.code)).or_insert_with(|| {
                order.bodies.push(body);
                (imported + order.bodies.len() - 1) as u32
            });
            order.new_indices.push(*first);
        }
        order.apply(&wasm)
    })
}

struct Functions<'a> {
    imported: usize,
    /// Those with a body.
    list: Vec<Function<'a>>,
}

struct Function<'a> {
    name: &'a str,
    signature: u32,
    code: &'a [u8],
}

impl<'a> Functions<'a> {
    fn of(wasm: &'a [u8]) -> Result<Self> {
        let mut imported = 0;
        let mut signatures = Vec::new();
        let mut list = Vec::new();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::FunctionSection(section) => {
                    signatures = section.into_iter().collect::<Result<_, _>>()?
                }
                Payload::CodeSectionEntry(body) => {
                    list.push(Function {
                        name: "",
                        signature: signatures[list.len()],
                        code: body.as_bytes(),
                    });
                }
                Payload::CustomSection(section) => {
                    for (index, name) in function_names(&section)? {
                        if let Some(function) =
                            index.checked_sub(imported).and_then(|body| list.get_mut(body))
                        {
                            function.name = without_hash(name);
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(Self { imported, list })
    }
}

/// A new order for a module's functions. Imports have the first indices, and keep them.
struct Order {
    /// By a function's old index.
    new_indices: Vec<u32>,
    /// The bodies in their new order, each by its place among the old.
    bodies: Vec<usize>,
}

impl Order {
    fn apply(mut self, wasm: &[u8]) -> Result<Vec<u8>> {
        let mut module = Module::new();
        self.parse_core_module(&mut module, Parser::new(0), wasm)?;
        Ok(module.finish())
    }
}

/// Each with its function's index.
fn function_names<'a>(section: &CustomSectionReader<'a>) -> Result<Vec<(usize, &'a str)>> {
    let KnownCustom::Name(lists) = section.as_known() else { return Ok(Vec::new()) };
    for list in lists {
        if let Name::Function(names) = list? {
            return names
                .into_iter()
                .map(|naming| Ok(naming.map(|it| (it.index as usize, it.name))?))
                .collect();
        }
    }
    Ok(Vec::new())
}

/// rustc tells the copies of a function apart by an ending such as `17h0123456789abcdefE`.
fn without_hash(symbol: &str) -> &str {
    symbol.rsplit_once("17h").map_or(symbol, |(name, _)| name)
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        section: &mut FunctionSection,
        old: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        for body in &self.bodies {
            section.function(types[*body]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        section: &mut CodeSection,
        old: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let old = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.bodies
            .clone()
            .into_iter()
            .try_for_each(|body| self.parse_function_body(section, old[body].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader<'_>) -> Result<(), Error> {
        Ok(())
    }
}

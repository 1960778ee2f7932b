//! Keeping each long constant once. Most are type ids, which are random and so do not compress.

use std::{collections::BTreeMap, convert::Infallible};

use anyhow::Result;
use wasm_encoder::{
    ConstExpr, GlobalSection, GlobalType, Instruction, Module, ValType,
    reencode::{Error, Reencode, utils},
};
use wasmparser::{GlobalSectionReader, Operator, Parser, Payload, TypeRef};

/// With fewer uses, a global costs more than it saves.
const LEAST_USES: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Constant {
    Integer(i64),
    Vector(i128),
}

impl Constant {
    fn of(operator: &Operator<'_>) -> Option<Self> {
        // What is nearly all zeros or all ones compresses as it is.
        let is_mixed = |bits: i64| (16..=48).contains(&bits.count_ones()) && bits.unsigned_abs() >> 40 > 0;
        match *operator {
            Operator::I64Const { value } if is_mixed(value) => Some(Self::Integer(value)),
            Operator::V128Const { value } if is_mixed(value.i128() as i64) => {
                Some(Self::Vector(value.i128()))
            }
            _ => None,
        }
    }
}

/// The index of each constant's global. It is immutable, so a browser compiles it back into a constant.
struct Globals(BTreeMap<Constant, u32>);

/// The module with a global in place of each long constant that it repeats.
pub(super) fn share(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut imported = 0;
    let mut own = None;
    let mut uses = BTreeMap::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Global(_)));
                }
            }
            Payload::GlobalSection(globals) => own = Some(globals.count()),
            Payload::CodeSectionEntry(body) => {
                for operator in body.get_operators_reader()? {
                    if let Some(constant) = Constant::of(&operator?) {
                        *uses.entry(constant).or_insert(0) += 1;
                    }
                }
            }
            _ => {}
        }
    }
    // There would be no section to add them to.
    let Some(own) = own else { return Ok(wasm.to_vec()) };
    uses.retain(|_, count| *count >= LEAST_USES);
    let mut module = Module::new();
    let mut globals = Globals(uses.into_keys().zip(imported + own..).collect());
    globals.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

impl Reencode for Globals {
    type Error = Infallible;

    fn instruction<'a>(&mut self, operator: Operator<'a>) -> Result<Instruction<'a>, Error> {
        match Constant::of(&operator).and_then(|constant| self.0.get(&constant)) {
            Some(global) => Ok(Instruction::GlobalGet(*global)),
            None => utils::instruction(self, operator),
        }
    }

    fn parse_global_section(
        &mut self,
        section: &mut GlobalSection,
        old: GlobalSectionReader<'_>,
    ) -> Result<(), Error> {
        // The old ones' values stay as they are: they cannot refer to later globals.
        utils::parse_global_section(&mut Self(BTreeMap::new()), section, old)?;
        for constant in self.0.keys() {
            let (val_type, value) = match *constant {
                Constant::Integer(value) => (ValType::I64, ConstExpr::i64_const(value)),
                Constant::Vector(value) => (ValType::V128, ConstExpr::v128_const(value)),
            };
            section.global(GlobalType { val_type, mutable: false, shared: false }, &value);
        }
        Ok(())
    }
}

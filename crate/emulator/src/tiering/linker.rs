//! Instantiates translations, through the JavaScript API of the wasm engine that runs us.
//!
//! They go in a table of their own. An engine copies an imported table into each instance and
//! keeps those instances alive with it, which would be slow and leak with the program's main table.

use std::cell::{Cell, OnceCell, RefCell};

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Function, Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use crate::translator::{self, Environment};

const CALL_CACHE_ENTRIES: usize = Environment::CALL_CACHE_MASK as usize / 4 + 1;
const FIRST_TABLE_SIZE: u32 = 32;

thread_local! {
    /// Slots of the main table that emulators have used and no longer need.
    static SPARE_GATEWAYS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// Sets nothing up until the first translation, since most runs are too short for one.
#[derive(Default)]
pub(crate) struct Linker {
    /// The slots that translations read, and then the address that each was predicted for.
    call_cache: OnceCell<Box<[Cell<u32>]>>,
    tables: RefCell<Option<Tables>>,
    gateway: Cell<u32>,
}

struct Tables {
    /// Slot 0 and every free slot hold the dispatcher, so a stale prediction does no harm.
    own: Table,
    free_slots: RefCell<Vec<u32>>,
    dispatcher: Function,
    imports: Object,
    /// The slot in the main table through which Rust calls translations.
    gateway: u32,
}

impl Linker {
    /// Returns the translation's slot.
    pub fn link(&self, module: &[u8], dispatcher: usize) -> Result<u32, JsValue> {
        let mut tables = self.tables.borrow_mut();
        let tables = match &mut *tables {
            Some(tables) => tables,
            none => none.insert(Tables::new(dispatcher as u32)?),
        };
        self.gateway.set(tables.gateway);
        let function = instantiate(module, &tables.imports)?;
        let slot = tables.take_slot()?;
        tables.own.set(slot, &function)?;
        Ok(slot)
    }

    /// Forgets all translations, and the dispatcher.
    pub fn reset(&self) {
        self.tables.take();
        self.call_cache.get().into_iter().flatten().for_each(|word| word.set(0));
    }

    pub fn unlink(&self, address: u32, slot: u32) {
        if self.predicted(address).is_some() {
            self.predict(address, 0);
        }
        if let Some(tables) = &*self.tables.borrow() {
            tables.own.set(slot, &tables.dispatcher).expect("the slot is in the table");
            tables.free_slots.borrow_mut().push(slot);
        }
    }

    /// Sends translated calls of `address` straight to `slot`.
    pub fn predict(&self, address: u32, slot: u32) {
        self.cache()[entry_of(address)].set(slot);
        self.cache()[CALL_CACHE_ENTRIES + entry_of(address)].set(address);
    }

    /// The slot of the translation that starts at `address`, if it has been predicted.
    #[inline(always)]
    pub fn predicted(&self, address: u32) -> Option<u32> {
        let cache = self.call_cache.get()?;
        let slot = cache[entry_of(address)].get();
        (slot != 0 && cache[CALL_CACHE_ENTRIES + entry_of(address)].get() == address).then_some(slot)
    }

    pub fn call_cache(&self) -> u32 {
        self.cache().as_ptr().expose_provenance() as u32
    }

    /// Only once something has been linked.
    #[inline(always)]
    pub fn gateway(&self) -> usize {
        self.gateway.get() as usize
    }

    fn cache(&self) -> &[Cell<u32>] {
        self.call_cache.get_or_init(|| vec![Cell::new(0); 2 * CALL_CACHE_ENTRIES].into())
    }
}

impl Tables {
    fn new(dispatcher: u32) -> Result<Tables, JsValue> {
        let dispatcher = main_table().get(dispatcher)?;
        let own = Table::new(&object(&[("element", &"anyfunc".into()), ("initial", &1.into())])?)?;
        own.set(0, &dispatcher)?;
        let names =
            object(&[("memory", &wasm_bindgen::memory()), ("table", &own), ("dispatch", &dispatcher)])?;
        let imports = object(&[("emulator", &names)])?;
        let gateway = SPARE_GATEWAYS.with_borrow_mut(Vec::pop).map_or_else(|| main_table().grow(1), Ok)?;
        main_table().set(gateway, &instantiate(&translator::gateway(), &imports)?)?;
        Ok(Tables { own, free_slots: RefCell::default(), dispatcher, imports, gateway })
    }

    fn take_slot(&self) -> Result<u32, JsValue> {
        let mut free_slots = self.free_slots.borrow_mut();
        if let Some(slot) = free_slots.pop() {
            return Ok(slot);
        }
        let more = self.own.length().max(FIRST_TABLE_SIZE);
        let first = self.own.grow(more)?;
        free_slots.extend((first + 1..first + more).rev());
        Ok(first)
    }
}

impl Drop for Tables {
    /// With the gateway gone, nothing refers to the translations.
    fn drop(&mut self) {
        if main_table().set(self.gateway, &self.dispatcher).is_ok() {
            SPARE_GATEWAYS.with_borrow_mut(|spare| spare.push(self.gateway));
        }
    }
}

#[inline(always)]
fn entry_of(address: u32) -> usize {
    (address & Environment::CALL_CACHE_MASK) as usize / 4
}

fn instantiate(module: &[u8], imports: &Object) -> Result<Function, JsValue> {
    let instance = Instance::new(&Module::new(&Uint8Array::from(module))?, imports)?;
    Ok(Reflect::get(&instance.exports(), &"run".into())?.unchecked_into())
}

fn main_table() -> Table {
    wasm_bindgen::function_table().unchecked_into()
}

fn object(properties: &[(&str, &JsValue)]) -> Result<Object, JsValue> {
    let object = Object::new();
    for &(name, value) in properties {
        Reflect::set(&object, &name.into(), value)?;
    }
    Ok(object)
}

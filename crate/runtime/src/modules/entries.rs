//! The files that a run starts with.

use super::files::File;
use super::records::{Body, ModuleId};
use crate::builtins::support::get_named;
use crate::{ErrorKind, Key, Result, Value, Vm};

impl Vm {
    /// Loads and links one. The last is the main file.
    pub fn load_entry(&mut self, file: File) -> Result<usize> {
        let module = self.add_file(file)?;
        self.modules.main = Some(module);
        self.link_module(module).map(|()| module)
    }

    /// Runs what [`Self::load_entry`] gave, and then all the jobs and timers.
    pub fn run_program(&mut self, entries: &[usize]) -> Result<()> {
        entries.iter().try_for_each(|&entry| self.run_task(|vm| vm.run_entry(entry)))?;
        self.run_event_loop()?;
        entries.iter().try_for_each(|&entry| self.check_settled(entry))
    }

    fn run_entry(&mut self, module: ModuleId) -> Result<()> {
        let id = Value::smi(module as i32);
        match self.modules.records[module].body {
            Body::Script(top_level) => {
                self.provide_to_script(module)?;
                self.run_script(top_level).map(drop)
            }
            // Node runs it as a microtask, so its promises come before its `process.nextTick`.
            Body::Module(_) => {
                self.withdraw_from_scripts(Value::UNDEFINED)?;
                self.enqueue_microtask(self.hidden("$runMainModule"), &[id])
            }
            _ => {
                let main = self.new_module_object(module)?;
                self.withdraw_from_scripts(main)?;
                self.call(self.hidden("$runCommonJs"), Value::UNDEFINED, &[id, main]).map(drop)
            }
        }
    }

    fn check_settled(&mut self, module: ModuleId) -> Result<()> {
        let state = self.get(self.hidden("$moduleStates"), Key::Index(module as u32))?;
        if state.is_undefined() || get_named(self, state, "status")? != self.intern("waiting")? {
            return Ok(());
        }
        let name = &self.modules.records[module].name;
        let message = format!(
            "{name} did not finish: a top-level await waits for a promise that nothing is left to settle"
        );
        Err(self.throw_error(ErrorKind::Error, &message))
    }
}
